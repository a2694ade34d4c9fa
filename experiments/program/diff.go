package program

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

// Diff has the flags of "ulplab diff". The zero value suits most outputs.
type Diff struct {
	// These are as in [analysis.Options].
	Threshold float64            `json:"threshold,omitempty"`
	Tolerance float64            `json:"tolerance,omitempty"`
	Until     *float64           `json:"until,omitempty"`
	Fields    []string           `json:"fields,omitempty"`
	Periodic  map[string]float64 `json:"periodic,omitempty"`

	// These are as in [logs.Options].
	Ignore    []string `json:"ignore,omitempty"`
	MayIgnore []string `json:"may_ignore,omitempty"`
	Tick      []string `json:"tick,omitempty"`
	Checksum  []string `json:"checksum,omitempty"`
	Entity    []string `json:"entity,omitempty"`
	Values    []string `json:"values,omitempty"`
	Pattern   string   `json:"pattern,omitempty"`
	Radix     int      `json:"radix,omitempty"`
	Decimal   string   `json:"decimal,omitempty"`
	Window    int      `json:"window,omitempty"`
	Offset    int64    `json:"offset,omitempty"`

	// IgnoreFiles says where MayIgnore was read from, for the command that repeats a sweep.
	IgnoreFiles []string `json:"ignore_files,omitempty"`
}

func (d Diff) comparing() analysis.Options {
	return analysis.Options{Threshold: d.Threshold, Tolerance: d.Tolerance, Until: d.Until, Fields: d.Fields, Periodic: d.Periodic}
}

func (d Diff) reading() logs.Options {
	return logs.Options{
		Ignore: d.Ignore, MayIgnore: d.MayIgnore, Tick: d.Tick, Checksum: d.Checksum, Entity: d.Entity, Values: d.Values,
		Pattern: d.Pattern, Radix: d.Radix, Decimal: d.Decimal, Window: d.Window, Offset: d.Offset,
	}
}

func (d Diff) validate() error {
	lengths := map[string]float64{"threshold": d.Threshold, "tolerance": d.Tolerance}
	for field, length := range d.Periodic {
		lengths["the period of "+field] = length
	}
	for name, length := range lengths {
		if !(length >= 0) || math.IsInf(length, 0) {
			return fmt.Errorf("%s takes a positive number, not %v", name, length)
		}
	}
	return d.reading().Validate()
}
