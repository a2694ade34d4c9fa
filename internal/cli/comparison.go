package cli

import (
	"fmt"
	"maps"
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
	*analysis.Options
	reading *logs.Options
}

func addComparison(cmd *cobra.Command) *comparison {
	o := &comparison{new(analysis.Options), new(logs.Options)}
	o.bind(cmd)
	addParams(cmd, syncTestParam(o.reading))
	cmd.Flags().Var(sliceFlag{o.Options}, "slice", "where maps cut an array of three or more dimensions, as in z=5 or 0=5 (default through the first difference)")
	return o
}

func syncTestParam(o *logs.Options) experiments.Param {
	return experiments.Bool(&o.SyncTest, "synctest", "a tick that is logged again must have the same values")
}

func (o comparison) bind(cmd *cobra.Command) {
	cmd.Flags().Var(thresholdFlag{o.Options}, "threshold", "the distance beyond which a difference is visible; also by field, and relative, as in dens=1e-3,rel:1e-6 (default 0.01)")
	cmd.Flags().Var(toleranceFlag{o.Options}, "tolerance", "count numbers this far apart as equal, or as rel:1e-12 by this share; the first bit difference is still reported")
	cmd.Flags().StringSliceVar(&o.Fields, "fields", nil, "the fields whose distances are measured (default x,y,z); the verdict uses all")
	cmd.Flags().Var(periodsFlag{&o.Periodic}, "periodic", "fields that wrap around, and after what length, as in x=10,y=10; distances take the nearest image")
	cmd.Flags().Var(untilFlag{&o.Until}, "until", "compare only up to this tick, or this time")
	bindReading(cmd, o.reading)
	addParams(cmd, experiments.Int(&o.reading.Offset, "offset", "add this to the ticks of every run but the first", math.MinInt32, math.MaxInt32))
}

// bindReading adds the flags that settle what a log leaves open.
func bindReading(cmd *cobra.Command, o *logs.Options) {
	o.Window = logs.DefaultWindow
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "fields to leave out; * stands for any text, and @text, @lines or '@lines:first words' for such parts of a log")
	flags.Var(ignoreFile{o}, "ignore-file", "a file with such names, one on each line")
	flags.StringSliceVar(&o.Tick, "tick", nil, "the column, label or dimension of the tick, or its number; for arrays also none")
	flags.StringSliceVar(&o.Checksum, "checksum", nil, "the column or label of the checksum")
	flags.StringSliceVar(&o.Entity, "entity", nil, "the columns or label of the entity, or row to go by order")
	flags.StringSliceVar(&o.Values, "values", nil, "fields to count as state, whatever their names suggest; also @text, @lines or @repeats")
	flags.StringVar(&o.Pattern, "pattern", "", "a regular expression with the groups tick and checksum, or entity and fields")
	addParams(cmd, experiments.Int(&o.Radix, "radix", "10 or 16, for checksums that are all digits", 0, 16),
		experiments.Choice(&o.Decimal, "decimal", "the decimal mark", "point", "comma"),
		experiments.Int(&o.Window, "window", "how many logged ticks a rollback may go back", 1, logs.MaxWindow))
}

// ignoreFile is the value of --ignore-file, which may be given several times.
type ignoreFile struct{ *logs.Options }

func (f ignoreFile) Type() string          { return "file" }
func (f ignoreFile) String() string        { return strings.Join(f.IgnoreFiles, ",") }
func (f ignoreFile) Set(path string) error { return f.AddIgnoreFile(path) }

// periodsFlag is the value of --periodic.
type periodsFlag struct{ periods *map[string]float64 }

func (f periodsFlag) Type() string { return "lengths" }

func (f periodsFlag) String() string {
	var settings []string
	for _, field := range slices.Sorted(maps.Keys(*f.periods)) {
		settings = append(settings, fmt.Sprint(field, "=", (*f.periods)[field]))
	}
	return strings.Join(settings, ",")
}

func (f periodsFlag) Set(list string) error {
	if *f.periods == nil {
		*f.periods = map[string]float64{}
	}
	for setting := range strings.SplitSeq(list, ",") {
		field, text, _ := strings.Cut(setting, "=")
		length, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if field == "" || err != nil || !(length > 0) || math.IsInf(length, 0) {
			return &sim.ParamError{Name: "periodic", Takes: "a field and a positive length, such as x=10", Got: setting}
		}
		(*f.periods)[strings.TrimSpace(field)] = length
	}
	return nil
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
	return experiments.DiffLogs(cmd.Context(), *o.Options, *o.reading, paths...)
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
		case ignoreFile:
			values = list.IgnoreFiles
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
