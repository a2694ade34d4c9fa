package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run one simulation, and record it if asked",
		Example: `  ulplab run --model collide --out a
  ulplab run --model collide --inject --out b
  ulplab run --model pull --sum arrival --workers 4 --ticks 60 --csv`,
		Args: onlyFlags,
	}
	s, keep := experiments.DefaultSimulation(sim.Bounce), experiments.Keep{StateEvery: 1}
	s.Inject = sim.OneULP()
	addParams(cmd, s.Bind()...)
	inject := cmd.Flags().Bool("inject", false, "add one ULP to body 0's x at tick 0; any other --inject flag implies this")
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
			s.Inject = sim.DefaultParams().Inject
		}
		switch {
		case *asCSV && *asJSON:
			return errors.New("give --csv or --json, not both")
		case keep.NoState && flags.Changed("state-every"):
			return errors.New("give --no-state or --state-every, not both")
		case keep.Dir == "" && (keep.NoState || flags.Changed("state-every")):
			warn(cmd, "Nothing is recorded without --out.")
		}
		if s.Model != sim.Pull && s.Sum != sim.Ordered {
			warn(cmd, fmt.Sprintf("--sum has no effect on %s; only pull has a sum.", s.Model))
		}
		live, err := s.Start(cmd.Context(), keep)
		if err != nil {
			return err
		}
		defer live.Close()
		if err := follow(cmd, live, s.Ticks, *asCSV); err != nil {
			return err
		}
		warn(cmd, live.Info().Notes...)
		if *asCSV {
			return nil
		}
		return printRun(cmd, live, keep.Dir, *asJSON)
	}
	return cmd
}

// follow reads a run to its end, showing either its checksums or a bar.
func follow(cmd *cobra.Command, run data.Stream, ticks int64, asCSV bool) error {
	bar, out := newProgress(cmd), bufio.NewWriter(cmd.OutOrStdout())
	defer bar.clear()
	if asCSV {
		out.WriteString("tick,checksum\n")
	}
	for f, err := range data.Frames(run) {
		if err == nil && asCSV {
			_, err = fmt.Fprintf(out, "%d,%v\n", f.Tick, f.Checksum)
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
		}{live.Checksum(), live.StateHash(), stats, recorded, append([]string{}, info.Notes...), info.Params, origin})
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
