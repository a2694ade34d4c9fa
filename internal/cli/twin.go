package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/models"
)

func twinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "twin [PARAMETER=VALUE...]",
		Short: "Run a model twice, as A and B, and follow their difference",
		Long: `Run a model twice, as A and B. A parameter written b.NAME applies to B alone;
with none, this is the control. ulplab list twin shows the parameters, and
ulplab sweep twin runs many pairs.

It exits with 0 if the runs are the same, 1 if they diverge, and 3 if they agree
only because a setting had nothing to act on.`,
		Example: "  ulplab twin model=lorenz b.inject-ulps=1 --out lorenz\n  ulplab twin model=nbody b.sum=tree b.workers=2 --json",
	}
	var out string
	addPath(cmd, &out, "out", "folder", "write both traces, and a report with charts")
	asJSON, author := addJSON(cmd), addAuthor(cmd)
	cmd.RunE = func(cmd *cobra.Command, settings []string) error {
		err := author.needs("out", out)
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		command := words.Command(append([]string{"ulplab", "twin"}, settings...)...)
		o := experiments.Options{Out: out, Progress: bar.show, Amend: func(r *experiments.Result) { r.Command = command }}
		r, err := twin.Experiment(models.All()...).Run(cmd.Context(), o, settings...)
		bar.clear()
		if err != nil {
			return notAFlag(err)
		}
		err = cmp.Or(author.addTo(out, r.Report), printResult(cmd, r, *asJSON))
		switch {
		case err != nil || r.Outcome == twin.Same:
			return err
		case r.Outcome == twin.Inconclusive:
			return exitInconclusive
		}
		return exitDiverged
	}
	return cmd
}
