// Package cli turns flags into calls, and results into text. Each command has
// its own file.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
const patience = 3 * time.Second

// takesInterrupts annotates a command to which SIGINT does not mean stop.
const takesInterrupts = "takes-interrupts"

// Main runs a command line and returns its exit code. source is the embedded
// copy of the module and its notebooks.
func Main(source fs.FS, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root, signals := rootCommand(source), []os.Signal{syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	if cmd, _, err := root.Find(args); err != nil || cmd.Annotations[takesInterrupts] == "" {
		signals = append(signals, os.Interrupt)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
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
	if lost, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(lost, fs.ErrNotExist) { // in the same words on every system
		message = strings.Replace(message, lost.Error(), fmt.Sprintf("%s: %v", lost.Path, fs.ErrNotExist), 1)
	}
	if bad, ok := errors.AsType[*sim.ParamError](err); ok {
		message = "--" + bad.Error()
	}
	fmt.Fprintln(stderr, "ulplab:", words.Printable(message))
	return exitError
}

func rootCommand(source fs.FS) *cobra.Command {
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
	}
	listsCommands(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetHelpCommand(&cobra.Command{Use: "help [COMMAND]", Short: "Explain a command", Example: "  ulplab help diff", RunE: func(_ *cobra.Command, args []string) error {
		cmd, rest, _ := root.Find(args) // what it does not find is in rest
		if cmd == root && len(rest) > 0 {
			return root.RunE(root, rest)
		}
		cmd.InitDefaultHelpFlag()
		return cmd.Help()
	}})
	root.AddCommand(probeCommand(), runCommand(), twinCommand(), digitsCommand(), judgeCommand(), diffCommand(), inspectCommand(), importCommand(), checkCommand(), plotCommand(), hazardsCommand(), sweepCommand(source), listCommand(), reportCommand(),
		labCommand(source), notebookCommand(source), kernelCommand(source), versionCommand(), completionCommand())
	return root
}

// group returns a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Example: commands[0].Example}
	cmd.AddCommand(commands...)
	listsCommands(cmd)
	return cmd
}

// listsCommands makes cmd print its help, or refuse a command that it lacks.
func listsCommands(cmd *cobra.Command) {
	cmd.SuggestionsMinimumDistance, cmd.Args = 2, cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf("there is no command %q; did you mean %s?", args[0], strings.Join(near, " or "))
		}
		return fmt.Errorf("there is no command %q; see %s --help", args[0], cmd.CommandPath())
	}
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
