package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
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
