// Package cli turns flags into calls, and results into text. Each command has
// its own file.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// exitCode is an error that has been reported already.
type exitCode int

const (
	exitDiverged     exitCode = 1
	exitError        exitCode = 2
	exitInconclusive exitCode = 3
	exitInterrupted  exitCode = 130
)

func (e exitCode) Error() string { return fmt.Sprint("exit status ", int(e)) }

// patience is how long a command has to tidy up after Ctrl-C.
const patience = 2 * time.Second

// Main runs a command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	done := make(chan error, 1)
	go func() { done <- root.ExecuteContext(ctx) }()

	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		stop() // a second Ctrl-C kills at once
		select {
		case err = <-done:
		case <-time.After(patience):
			err = context.Canceled
		}
	}
	return int(explain(stderr, err, ctx.Err() != nil))
}

// explain prints an error as one line.
func explain(stderr io.Writer, err error, interrupted bool) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return code
	}
	if interrupted {
		fmt.Fprintln(stderr, "ulplab: interrupted")
		return exitInterrupted
	}
	message := err.Error()
	if bad, ok := errors.AsType[*sim.ParamError](err); ok {
		message = "--" + bad.Error()
	}
	fmt.Fprintln(stderr, "ulplab:", words.Printable(message))
	return exitError
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ulplab",
		Short: "A determinism lab for simulations",
		Long: `ulplab shows what breaks a simulation's determinism, how fast that grows,
and where two runs split.

Exit codes: 0 fine or same, 1 diverged, 2 error, 3 inconclusive, 130 interrupted.`,
		Example:       "  ulplab probe",
		Version:       data.Host().Version,
		SilenceUsage:  true,
		SilenceErrors: true,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("there is no command %q; did you mean %s?", args[0], strings.Join(near, " or "))
			}
			return fmt.Errorf("there is no command %q; see ulplab --help", args[0])
		},
		SuggestionsMinimumDistance: 2,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(probeCommand(), runCommand(), diffCommand(), plotCommand(), reportCommand(), versionCommand(), completionCommand())
	return root
}

// takes checks the number of a command's arguments.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s, but got %s; see %s --help", cmd.Name(), what, words.Count(len(args), "argument"), cmd.CommandPath())
		}
		return nil
	}
}

var onlyFlags = takes(0, 0, "only flags")

func printJSON[T any](cmd *cobra.Command, v T) error {
	e := json.NewEncoder(cmd.OutOrStdout())
	e.SetIndent("", "  ")
	return e.Encode(v)
}

func printText(cmd *cobra.Command, text string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func warn(cmd *cobra.Command, warnings ...string) {
	for _, w := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", words.Printable(w))
	}
}
