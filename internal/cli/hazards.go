package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/hazards"
	"github.com/ulplab/ulplab/experiments/sweep"
)

func hazardsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hazards [NAME...] [PARAMETER=VALUE...]",
		Short:   "Run the catalogue: each way to break determinism, beside its fix",
		Example: "  ulplab hazards\n  ulplab hazards fma lockstep ticks=300 --out two-hazards\n  ulplab hazards lockstep hazard=shared-rng --json",
	}
	var list table.Table
	for _, e := range hazards.Experiments() {
		list.Add(e.Name, e.New().Bind()[sharedParams:].Values().String())
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
	}
	cmd.Long = `Run all hazards, or the named ones, each in a broken and a fixed form. It exits
with 1 if a fix did not hold. All take seed, bodies, ticks and seeded; their
own parameters are below, at their defaults.

` + list.String()
	var out string
	addPath(cmd, &out, "out", "folder", "write traces, and a report with a chart for each")
	asJSON, author, traces := addJSON(cmd), addAuthor(cmd), addTraces(cmd)
	shared := hazards.Experiments()[0].New().Bind()[:sharedParams]
	addParams(cmd, shared...)
	cmd.Flags().Lookup("bodies").DefValue = "0"
	cmd.Flags().Lookup("bodies").Usage += " (default: the hazard's own, which ulplab list shows)"

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var names, settings []string
		for _, arg := range args {
			if strings.Contains(arg, "=") {
				settings = append(settings, arg)
			} else {
				names = append(names, arg)
			}
		}
		settings = append(settings, changedFlags(cmd, shared)...)
		err := author.needs("out", out)
		if err != nil {
			return err
		}
		if out == "" && cmd.Flags().Changed("traces") && *traces != sweep.None {
			return errors.New("--traces needs --out, the folder in which to keep them")
		}
		bar := newProgress(cmd)
		r, err := hazards.Survey(cmd.Context(), resultOptions(out, *traces, bar), names, settings...)
		bar.clear()
		if err != nil {
			return notAFlag(err)
		}
		err = cmp.Or(author.addTo(out, r.Report), printResult(cmd, r, *asJSON))
		if err != nil {
			return err
		}
		outcomes, err := hazards.Outcomes(r)
		if err == nil && slices.ContainsFunc(outcomes, func(o *hazards.Outcome) bool { return !o.Held }) {
			return exitDiverged
		}
		return err
	}
	return cmd
}

// sharedParams is how many parameters all hazards have, before their own.
const sharedParams = 4
