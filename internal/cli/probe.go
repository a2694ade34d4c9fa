package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/probe"
	"github.com/ulplab/ulplab/internal/cli/history"
	"github.com/ulplab/ulplab/sim/models"
)

func probeCommand() *cobra.Command {
	lesson := probe.Experiment()
	lessonJob := lesson.New()
	cmd := &cobra.Command{
		Use:   lesson.Name,
		Short: lesson.Summary,
		Long: `Run the four-part determinism experiment: does a parallel run repeat, does a
parallel sum, where do two runs split, and what becomes of one ULP?

It writes charts, report.html, report.md and Arrow traces into the output folder.
The traces have every tick's checksum, and the state at some ticks; --traces all has it at each.

With --model, all four parts run that one model, at its own defaults. Arguments
then set its parameters, as ulplab list run names them.`,
		Example: "  ulplab probe\n  ulplab probe --bodies 1000 --out small --history probes.csv --json\n  ulplab probe --model nbody softening=0.05",
	}
	out, historyFile := "ulplab-probe", ""
	addPath(cmd, &out, "out", "folder", "where to write; it must be new, empty or an earlier probe's")
	addPath(cmd, &historyFile, "history", "file", "append the metrics to this CSV file, and chart its entries in the report")
	asJSON, author, traces := addJSON(cmd), addAuthor(cmd), addTraces(cmd)
	choice := experiments.ChooseModel(models.All()...)
	model := choice.Bind()[0]
	model.Help = "run one model in all parts, in place of bounce, pull and collide"
	addParams(cmd, append(lessonJob.Bind(), model)...)
	cmd.Flags().Lookup(model.Name).DefValue = ""

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		e, job, err := lesson, lessonJob, onlyFlags(cmd, args)
		if cmd.Flags().Changed(model.Name) {
			e, job, err = probeOfModel(cmd, choice, lessonJob.Bind(), args)
		}
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		o := resultOptions(out, *traces, bar)
		var historyErr error
		if historyFile != "" {
			if err := history.Check(historyFile); err != nil {
				return err
			}
			if ext := filepath.Ext(historyFile); ext != "" && !strings.EqualFold(ext, ".csv") {
				warn(cmd, fmt.Sprintf("The history is written as CSV, although its name ends in %s.", ext))
			}
			// The result is written even if the history cannot be.
			o.Amend = func(r *experiments.Result) {
				var s report.Section
				s, historyErr = history.Append(cmd.Context(), historyFile, r, time.Now())
				if historyErr == nil {
					r.Sections = append(r.Sections, s)
				}
			}
		}
		r, err := e.RunJob(cmd.Context(), o, job)
		bar.clear()
		if err != nil {
			return err
		}
		return cmp.Or(author.addTo(out, r.Report), printResult(cmd, r, *asJSON), historyErr)
	}
	return cmd
}

// probeOfModel returns the chosen model's probe, with the flags that were given and then
// the settings.
func probeOfModel(cmd *cobra.Command, choice experiments.ModelChoice, flags experiments.Params, settings []string) (e experiments.Experiment, job experiments.Job, err error) {
	if cmd.Flags().Changed("history") {
		return e, nil, errors.New("a history holds the probe of bounce, pull and collide, so --history does not go with --model")
	}
	s, err := choice.Simulation()
	if err != nil {
		return e, nil, err
	}
	e = probe.Of(s.Model)
	job = e.New()
	return e, job, job.Bind().Set(append(changedFlags(cmd, flags), settings...)...)
}
