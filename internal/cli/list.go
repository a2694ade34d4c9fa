package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
)

type listedParam struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Takes   string `json:"takes"`
	Help    string `json:"help"`
}

type listedExperiment struct {
	Name    string        `json:"name"`
	Summary string        `json:"summary"`
	Params  []listedParam `json:"params"`
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [EXPERIMENT]",
		Short:   "List the experiments and their parameters",
		Example: "  ulplab list\n  ulplab list ulp-growth",
		Args:    takes(0, 1, "at most one experiment"),
	}
	asJSON := addJSON(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		all := catalog.All()
		for _, name := range args {
			e, err := catalog.Find(name)
			if err != nil {
				return err
			}
			all = []experiments.Experiment{e}
		}
		var listed []listedExperiment
		text := ""
		for _, e := range all {
			params, details := e.New().Bind(), table.New("parameter", "default", "takes", "meaning")
			entry := listedExperiment{Name: e.Name, Summary: e.Summary}
			for _, p := range params {
				entry.Params = append(entry.Params, listedParam{p.Name, p.String(), p.Takes, p.Help})
				details.Add(p.Name, p.String(), p.Takes, p.Help)
			}
			listed, text = append(listed, entry), text+e.Name+": "+e.Summary+"\n"
			if len(args) > 0 {
				text += details.String()
			} else {
				text += "    " + params.Values().String() + "\n"
			}
		}
		if *asJSON {
			return printJSON(cmd, struct {
				Experiments []listedExperiment `json:"experiments"`
			}{listed})
		}
		followsModel := func(p experiments.Param) bool { return p.Follows != "" }
		if len(args) > 0 && slices.ContainsFunc(all[0].New().Bind(), followsModel) {
			text += "\nThe defaults above are bounce's. Each model has its own:\n" + describeModels("%s=%v")
		}
		return printText(cmd, text+"\nA sweep also takes replicate=1..N in place of seed, for well-mixed seeds, and repeats=N.\n")
	}
	return cmd
}
