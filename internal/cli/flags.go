package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// addParams makes a flag of each parameter.
func addParams(cmd *cobra.Command, params ...experiments.Param) {
	cmd.Flags().SortFlags = false
	for _, p := range params {
		flag := cmd.Flags().VarPF(p, p.Name, "", p.Help)
		if p.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
		if len(p.Choices) > 0 {
			flag.Usage += ": " + strings.Join(p.Choices, ", ")
		}
		cmd.RegisterFlagCompletionFunc(p.Name, cobra.FixedCompletions(p.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

// changedFlags returns, as name=value, those of some parameters whose flags were given.
func changedFlags(cmd *cobra.Command, params experiments.Params) (settings []string) {
	for _, p := range params {
		if cmd.Flags().Changed(p.Name) {
			settings = append(settings, p.Name+"="+p.String())
		}
	}
	return settings
}

// notAFlag keeps the error of a setting written as name=value from being shown as a flag's.
func notAFlag(err error) error {
	bad, ok := errors.AsType[*sim.ParamError](err)
	if ok {
		return errors.New(bad.Error())
	}
	return err
}

// path is the value of a flag that names a file or folder. An empty one is
// usually a shell variable that was not set, so it is refused.
type path struct {
	flag, kind string
	value      *string
}

func addPath(cmd *cobra.Command, value *string, flag, kind, help string) {
	cmd.Flags().Var(path{flag, kind, value}, flag, help)
}

func (p path) String() string { return *p.value }
func (p path) Type() string   { return p.kind }

func (p path) Set(text string) error {
	if text == "" {
		return &sim.ParamError{Name: p.flag, Takes: "the name of a " + p.kind}
	}
	*p.value = text
	return nil
}

func addJSON(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object and nothing else")
}

func needsOut(cmd *cobra.Command) error {
	return fmt.Errorf("%s needs --out, the %s to write to", cmd.Name(), cmd.Flags().Lookup("out").Value.Type())
}

// pagePath refuses the name of a format that the page is not in.
type pagePath struct{ path }

func (p pagePath) Set(text string) error {
	if slices.Contains([]string{".md", ".txt", ".json", ".csv", ".pdf", ".png", ".svg"}, strings.ToLower(filepath.Ext(text))) {
		return &sim.ParamError{Name: p.flag, Takes: "the name of an HTML file", Got: text}
	}
	return p.path.Set(text)
}

// timeLimit is a duration. A bare number is seconds.
type timeLimit time.Duration

func (t *timeLimit) Type() string { return "time" }

func (t *timeLimit) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeLimit) Set(text string) error {
	d, ok := words.ParseDuration(text)
	if !ok {
		return &sim.ParamError{Name: "timeout", Takes: "a time such as 90s or 10m", Got: text}
	}
	*t = timeLimit(d)
	return nil
}
