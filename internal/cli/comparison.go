package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

// comparison is the flags that say how runs are read and compared.
type comparison struct {
	analysis.Options
	reading *logs.Options
	periods []string // each like x=10
}

func addComparison(cmd *cobra.Command) *comparison {
	o := &comparison{Options: analysis.Options{Threshold: analysis.DefaultThreshold}}
	addParams(cmd, experiments.Float(&o.Threshold, "threshold", "the distance beyond which a difference is visible", 1e-300, 1e300),
		experiments.Float(&o.Tolerance, "tolerance", "count numbers this far apart as equal; the first bit difference is still reported", 0, 1e300))
	cmd.Flags().StringSliceVar(&o.Fields, "fields", nil, "the fields whose distances are measured (default x,y,z); the verdict uses all")
	cmd.Flags().StringSliceVar(&o.periods, "periodic", nil, "fields that wrap around, and after what length, as in x=10,y=10; distances take the nearest image")
	cmd.Flags().Var(untilFlag{&o.Until}, "until", "compare only up to this tick, or this time")
	o.reading = addReading(cmd)
	addParams(cmd, experiments.Bool(&o.reading.SyncTest, "synctest", "a tick that is logged again must have the same values"),
		experiments.Int(&o.reading.Offset, "offset", "add this to the ticks of every run but the first", math.MinInt32, math.MaxInt32))
	return o
}

// addReading adds the flags that settle what a log leaves open.
func addReading(cmd *cobra.Command) *logs.Options {
	o, flags := &logs.Options{Window: logs.DefaultWindow}, cmd.Flags()
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "fields to leave out; * stands for any text, and @text, @lines or '@lines:first words' for such parts of a log")
	flags.Var(&ignoreFile{names: &o.MayIgnore}, "ignore-file", "a file with such names, one on each line")
	flags.StringSliceVar(&o.Tick, "tick", nil, "the column or label of the tick; without a header, its number")
	flags.StringSliceVar(&o.Checksum, "checksum", nil, "the column or label of the checksum")
	flags.StringSliceVar(&o.Entity, "entity", nil, "the columns or label of the entity, or row to go by order")
	flags.StringSliceVar(&o.Values, "values", nil, "fields to count as state, whatever their names suggest; also @text, @lines or @repeats")
	flags.StringVar(&o.Pattern, "pattern", "", "a regular expression with the groups tick and checksum, or entity and fields")
	addParams(cmd, experiments.Int(&o.Radix, "radix", "10 or 16, for checksums that are all digits", 0, 16),
		experiments.Choice(&o.Decimal, "decimal", "the decimal mark", "point", "comma"),
		experiments.Int(&o.Window, "window", "how many logged ticks a rollback may go back", 1, logs.MaxWindow))
	return o
}

// ignoreFile is the value of --ignore-file, which may be given several times.
type ignoreFile struct {
	names *[]string
	paths []string
}

func (f *ignoreFile) Type() string   { return "file" }
func (f *ignoreFile) String() string { return strings.Join(f.paths, ",") }

func (f *ignoreFile) Set(path string) error {
	names, err := logs.ReadIgnoreFile(path)
	*f.names, f.paths = append(*f.names, names...), append(f.paths, path)
	return err
}

// untilFlag is the value of --until.
type untilFlag struct{ until **float64 }

func (f untilFlag) Type() string { return "tick" }

func (f untilFlag) String() string {
	if *f.until == nil {
		return ""
	}
	return strconv.FormatFloat(**f.until, 'f', -1, 64)
}

func (f untilFlag) Set(text string) error {
	*f.until = new(float64)
	return experiments.Float(*f.until, "until", "", -1e300, 1e300).Set(text)
}

func (o *comparison) compare(cmd *cobra.Command, paths []string) (*analysis.Comparison, error) {
	return compareWith(experiments.DiffLogs, o, cmd, paths)
}

func compareWith[R any](diff func(context.Context, analysis.Options, logs.Options, ...string) (R, error), o *comparison, cmd *cobra.Command, paths []string) (result R, err error) {
	periodic, err := parsePeriods(o.periods)
	if err != nil {
		return result, err
	}
	o.Periodic = periodic
	bar := newProgress(cmd)
	defer bar.clear()
	if bar.terminal != nil {
		o.Progress = func(tick int64) {
			if bar.due() {
				bar.show(fmt.Sprint("tick ", tick), -1)
			}
		}
	}
	o.reading.Stdin = cmd.InOrStdin()
	return diff(cmd.Context(), o.Options, *o.reading, paths...)
}

// parsePeriods reads the values of --periodic.
func parsePeriods(settings []string) (map[string]float64, error) {
	periods := map[string]float64{}
	for _, setting := range settings {
		field, text, _ := strings.Cut(setting, "=")
		length, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		isLength := err == nil && length > 0 && !math.IsInf(length, 0)
		if field == "" || !isLength {
			return nil, &sim.ParamError{Name: "periodic", Takes: "a field and a positive length, such as x=10", Got: setting}
		}
		periods[strings.TrimSpace(field)] = length
	}
	return periods, nil
}

// arguments returns those that repeat the comparison, without its outputs.
func (o *comparison) arguments(cmd *cobra.Command, paths []string) (args []string) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if slices.Contains([]string{"json", "report", "per-tick", "title", "notes"}, f.Name) {
			return
		}
		values := []string{f.Value.String()}
		switch list := f.Value.(type) {
		case pflag.SliceValue:
			values[0] = strings.Join(list.GetSlice(), ",")
		case *ignoreFile:
			values = list.paths
		}
		for _, value := range values {
			args = append(args, "--"+f.Name+"="+value)
		}
	})
	if slices.ContainsFunc(paths, func(p string) bool { return len(p) > 1 && p[0] == '-' }) {
		args = append(args, "--")
	}
	return append(args, paths...)
}
