package analysis

import (
	"fmt"
	"math"
)

// DefaultThreshold is the distance beyond which a difference counts as visible.
const DefaultThreshold = 0.01

// Options tunes a comparison. The zero value is ready for use. Only the tolerances and
// Until change the verdict, which otherwise rests on every bit of every field.
type Options struct {
	Threshold float64 // 0 means DefaultThreshold
	// Thresholds replaces it for some fields, which are then measured, or by a relative one.
	Thresholds Thresholds `json:",omitempty"`
	// Tolerance, if not 0, lets numbers this far apart count as equal. The first
	// tick at which bits differ is still reported.
	Tolerance float64
	// RelativeTolerance does so for numbers that are apart by at most this share of the larger.
	RelativeTolerance float64 `json:",omitempty"`
	// Until, if set, is the last tick to compare. For logs that give times, it is a time.
	Until *float64
	// Fields names the fields whose distances are measured. The default is x, y
	// and z, or LAMMPS's xu, xs or xsu and the like, if those move and the runs differ in them;
	// otherwise every other float field; without any, every field.
	Fields []string
	// Periodic gives, by field, the length of a box that the field wraps around in.
	// Absolute distances are then to the nearest image. It overrides what a log declares.
	Periodic map[string]float64
	// At names ticks to keep in Growth and Snapshots. By default snapshots are
	// taken where the difference shows, where it has spread, and at the end.
	At []int64
	// AtTimes is At in the numbers that the runs show: times for logs that give those, and else ticks.
	AtTimes []float64
	// Frames is the least number of pictures in the Film of runs that are long enough. It has
	// up to twice as many. 0 means 8.
	Frames int
	// Slice says where to cut an array of more than two dimensions for its maps: an index, by the name or the
	// number of an axis. By default the cut goes across the first axes, through the first cell that differs.
	Slice map[string]int64 `json:",omitempty"`
	// MapTiles is the most tiles along a side of a map. 0 means 32.
	MapTiles int `json:",omitempty"`
	// NoCharts says that none will be drawn. Once some two runs are visibly apart, only the first pair to split is then
	// measured, which for many runs is several times as fast. Nothing changes but [TickStats.Widest].
	NoCharts bool `json:"-"`
	// EachTick, if set, gets the statistics of every tick that has state.
	EachTick func(TickStats) error `json:"-"`
	// Progress, if set, is called with each tick that is read.
	Progress func(tick int64) `json:"-"`
}

// Validate returns the error that [Compare] would give for the options alone.
func (o Options) Validate() error {
	for field, length := range o.Periodic {
		if !isLength(length) {
			return fmt.Errorf("the period of %s must be a positive number, not %v", field, length)
		}
	}
	for field, t := range o.Thresholds {
		if !isLength(t.Size) {
			return fmt.Errorf("the threshold of %s must be a positive number, not %v", field, t.Size)
		}
	}
	switch {
	case !(o.RelativeTolerance >= 0 && o.RelativeTolerance < 1):
		return fmt.Errorf("a relative tolerance must be from 0 to below 1, not %v", o.RelativeTolerance)
	case o.MapTiles < 0:
		return fmt.Errorf("a map cannot have %d tiles", o.MapTiles)
	case !(o.Threshold >= 0) || math.IsInf(o.Threshold, 0):
		return fmt.Errorf("the threshold must be a positive number, not %v", o.Threshold)
	case !(o.Tolerance >= 0) || math.IsInf(o.Tolerance, 0):
		return fmt.Errorf("the tolerance must be a positive number, not %v", o.Tolerance)
	case o.Until != nil && (math.IsNaN(*o.Until) || math.IsInf(*o.Until, 0)):
		return fmt.Errorf("the last tick to compare must be a number, not %v", *o.Until)
	}
	return nil
}
