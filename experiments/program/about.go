package program

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

// caveat is what a reader must know of any program's results.
const caveat = "Only the steps in the program's output are seen. If it skips some, a difference may have come before the one that is given."

// About describes the program for a sweep, which stores that. Its Definition is the program as JSON.
func (p Program) About() experiments.About {
	return experiments.About{
		Title: p.title(), Caveat: caveat, Threshold: cmp.Or(p.Comparing.Threshold, analysis.DefaultThreshold), Thresholds: p.thresholds(), Dt: p.Dt,
		Command: p.Command, Flags: p.flags(), Measuring: Program{Comparing: p.Comparing}.hash(), Definition: p.json(),
	}
}

// version leaves out what does not decide the runs' streams, and the files, which each job records.
func (p Program) version() string {
	return Program{Command: p.Command, Compare: p.Compare, Dt: p.Dt, Reading: p.Reading}.hash()
}

func (p Program) json() []byte {
	text, _ := json.Marshal(p) // its numbers were checked to be finite
	return text
}

func (p Program) hash() string { return fmt.Sprintf("%.8x", sha256.Sum256(p.json())) }

// flags returns the settings that decide the program's results, by their names on the command line.
func (p Program) flags() (flags data.Params) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" && value != "0" {
				flags = append(flags, data.Param{Name: name, Value: value})
			}
		}
	}
	c, r := p.Comparing, p.Reading
	add("compare", p.Compare)
	add("input", p.Inputs...)
	add("dt", fmt.Sprint(p.Dt))
	add("threshold", c.ThresholdFlag())
	add("tolerance", c.ToleranceFlag())
	add("fields", c.Fields...)
	for _, field := range slices.Sorted(maps.Keys(c.Periodic)) {
		add("periodic", fmt.Sprint(field, "=", c.Periodic[field]))
	}
	if c.Until != nil {
		flags = append(flags, data.Param{Name: "until", Value: strconv.FormatFloat(*c.Until, 'f', -1, 64)})
	}
	add("ignore", r.Ignore...)
	add("ignore-file", r.IgnoreFiles...)
	add("tick", r.Tick...)
	add("checksum", r.Checksum...)
	add("entity", r.Entity...)
	add("values", r.Values...)
	add("pattern", r.Pattern)
	add("radix", fmt.Sprint(r.Radix))
	add("decimal", r.Decimal)
	add("window", fmt.Sprint(r.Window))
	add("offset", fmt.Sprint(r.Offset))
	return flags
}

// thresholds returns them as their flag does, if they are more than one distance.
func (p Program) thresholds() string {
	if len(p.Comparing.Thresholds) == 0 {
		return ""
	}
	return p.Comparing.ThresholdFlag()
}
