package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/models"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run one simulation, and record it if asked",
		Long:  "Run one simulation, and record it if asked. The defaults below are bounce's.\n\n" + describeModels("--%s %v"),
		Example: `  ulplab run --model collide --out a
  ulplab run --model collide --inject --out b
  ulplab run --model pull --sum arrival --workers 4 --ticks 60 --csv
  ulplab run --model lorenz --rho 20 --arith round-up`,
		Args: onlyFlags,
	}
	choice, keep := experiments.ChooseModel(models.All()...), experiments.Keep{StateEvery: 1}
	params := choice.Bind()
	params.Set("inject-ulps=1") // what --inject means; it is taken back without that
	addParams(cmd, params...)
	inject := cmd.Flags().Bool("inject", false, "add one ULP to the first x at tick 0; any other --inject flag implies this")
	addPath(cmd, &keep.Dir, "out", "folder", "record a trace here")
	addParams(cmd,
		experiments.Int(&keep.StateEvery, "state-every", "keep state only at every Nth tick; hashes are kept for all", 1, experiments.MaxTicks),
		experiments.Bool(&keep.NoState, "no-state", "keep only hashes"))
	asCSV := cmd.Flags().Bool("csv", false, "print tick,checksum for every tick")
	asJSON := addJSON(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		flags := cmd.Flags()
		if !flags.Changed("inject") {
			flags.Visit(func(f *pflag.Flag) { *inject = *inject || strings.HasPrefix(f.Name, "inject-") })
		}
		if !*inject {
			params.Set("inject-ulps=0", "inject-body=0", "inject-field=x", "inject-tick=0") // every model takes these
		}
		switch {
		case *asCSV && *asJSON:
			return errors.New("give --csv or --json, not both")
		case keep.NoState && flags.Changed("state-every"):
			return errors.New("give --no-state or --state-every, not both")
		case keep.Dir == "" && (keep.NoState || flags.Changed("state-every")):
			warn(cmd, "Nothing is recorded without --out.")
		}
		s, err := choice.Simulation()
		if err != nil {
			return err
		}
		live, err := s.Start(cmd.Context(), keep)
		if err != nil {
			return err
		}
		defer live.Close()
		if err := follow(cmd, live, s.Ticks, *asCSV); err != nil {
			return err
		}
		warn(cmd, live.Warnings()...)
		if *asCSV {
			return nil
		}
		return printRun(cmd, live, keep.Dir, *asJSON)
	}
	return cmd
}

// describeModels lists what each built-in model has of its own, at its defaults. format
// spells a name and its value.
func describeModels(format string) string {
	t := table.New("model", "defaults")
	for _, model := range models.All() {
		d, _ := model.Describe() // every built-in model is valid
		defaults := []string{fmt.Sprintf(format, d.SizeName(), d.Entities), fmt.Sprintf(format, "ticks", d.Ticks)}
		for _, p := range d.Params {
			defaults = append(defaults, fmt.Sprintf(format, p.Name, p.Default))
		}
		t.Add(d.Name, strings.Join(defaults, " "))
	}
	return t.String()
}

// follow reads a run to its end, showing either its checksums or a bar.
func follow(cmd *cobra.Command, run *experiments.Live, ticks int64, asCSV bool) error {
	bar, out := newProgress(cmd), bufio.NewWriter(cmd.OutOrStdout())
	defer bar.clear()
	if asCSV {
		out.WriteString("tick,checksum\n")
	}
	for f, err := range data.Frames(run) {
		if err == nil && asCSV {
			row := append(strconv.AppendInt(out.AvailableBuffer(), f.Tick, 10), ',')
			row, _ = run.Checksum().AppendText(row) // it cannot fail
			_, err = out.Write(append(row, '\n'))
		} else if err == nil {
			bar.show("running", float64(f.Tick)/float64(max(ticks, 1)))
		}
		if err != nil {
			return cmp.Or(err, out.Flush())
		}
	}
	return out.Flush()
}

func printRun(cmd *cobra.Command, live *experiments.Live, dir string, asJSON bool) error {
	info, stats, origin := live.Info(), live.Stats(), live.Provenance()
	if asJSON {
		var recorded *string
		if dir != "" {
			recorded = &dir
		}
		return printJSON(cmd, struct {
			Checksum  data.Digest `json:"checksum"`
			StateHash data.Digest `json:"state_hash"`
			sim.Stats
			Trace      *string         `json:"trace"`
			Warnings   []string        `json:"warnings"`
			Params     data.Params     `json:"params"`
			Provenance data.Provenance `json:"provenance"`
		}{live.Checksum(), live.StateHash(), stats, recorded, append([]string{}, live.Warnings()...), info.Params, origin})
	}
	var t report.Table
	t.Add("checksum", live.Checksum().String())
	t.Add("state hash", live.StateHash().String())
	t.Add("workers", fmt.Sprintf("%d, on the %s code path", stats.Workers, origin.CodePath))
	if stats.Workers > 1 {
		t.Add("scheduling", fmt.Sprintf("%s shared by workers, %d out of order", words.Count(stats.Shared, "tick"), stats.OutOfOrder))
	}
	if dir != "" {
		t.Add("trace", dir)
	}
	return printText(cmd, fmt.Sprintf("%s at tick %d\n%s", info.Params.Get("model"), stats.Ticks, t.String()))
}
