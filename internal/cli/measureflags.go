package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/sim"
)

// parseSize reads 0.01 or rel:0.01.
func parseSize(text string) (size float64, isRelative, ok bool) {
	text, isRelative = strings.CutPrefix(strings.TrimSpace(text), "rel:")
	size, err := strconv.ParseFloat(text, 64)
	return size, isRelative, err == nil && size >= 0 && !math.IsInf(size, 0)
}

// thresholdFlag is the value of --threshold.
type thresholdFlag struct{ *analysis.Options }

func (f thresholdFlag) Type() string   { return "distances" }
func (f thresholdFlag) String() string { return f.ThresholdFlag() }

func (f thresholdFlag) Set(list string) error {
	for setting := range strings.SplitSeq(list, ",") {
		at := strings.LastIndexByte(setting, '=')
		field := strings.TrimSpace(setting[:max(at, 0)])
		size, isRelative, ok := parseSize(setting[at+1:])
		switch {
		case !ok || size == 0:
			return &sim.ParamError{Name: "threshold", Takes: "positive distances, such as 0.01, rel:1e-6 or dens=1e-3,speed=rel:0.01", Got: setting}
		case field == "" && !isRelative:
			f.Threshold = size
		default:
			if f.Thresholds == nil {
				f.Thresholds = analysis.Thresholds{}
			}
			f.Thresholds[cmp.Or(field, analysis.OtherFields)] = analysis.Threshold{Size: size, Relative: isRelative}
		}
	}
	return nil
}

// toleranceFlag is the value of --tolerance.
type toleranceFlag struct{ *analysis.Options }

func (f toleranceFlag) Type() string   { return "distance" }
func (f toleranceFlag) String() string { return f.ToleranceFlag() }

func (f toleranceFlag) Set(list string) error {
	for setting := range strings.SplitSeq(list, ",") {
		switch size, isRelative, ok := parseSize(setting); {
		case !ok || isRelative && size >= 1:
			return &sim.ParamError{Name: "tolerance", Takes: "a distance such as 1e-9, a share below 1 such as rel:1e-12, or both", Got: setting}
		case isRelative:
			f.RelativeTolerance = size
		default:
			f.Tolerance = size
		}
	}
	return nil
}

// sliceFlag is the value of --slice.
type sliceFlag struct{ *analysis.Options }

func (f sliceFlag) Type() string { return "indices" }

func (f sliceFlag) String() string {
	var settings []string
	for _, axis := range slices.Sorted(maps.Keys(f.Slice)) {
		settings = append(settings, fmt.Sprint(axis, "=", f.Slice[axis]))
	}
	return strings.Join(settings, ",")
}

func (f sliceFlag) Set(list string) error {
	f.Slice = map[string]int64{}
	for setting := range strings.SplitSeq(list, ",") {
		axis, text, _ := strings.Cut(strings.TrimSpace(setting), "=")
		index, err := strconv.ParseInt(text, 10, 64)
		if axis == "" || err != nil {
			return &sim.ParamError{Name: "slice", Takes: "the name or the number of an axis and an index, such as z=5", Got: setting}
		}
		f.Slice[axis] = index
	}
	return nil
}
