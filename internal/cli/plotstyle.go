package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// styleFlags set the size, the text and the ranges of any chart.
type styleFlags struct {
	set             *pflag.FlagSet
	given           chart.Chart // its size and its title
	x, y            chart.Axis  // their labels and limits, and the length of a tick
	noTitle         bool
	colours, labels []string
}

// textFlag is a flag whose text is checked as it is read.
type textFlag struct {
	name, kind, takes string
	read              func(text string) (ok bool)
}

func (f textFlag) String() string { return "" }
func (f textFlag) Type() string   { return f.kind }

func (f textFlag) Set(text string) error {
	if !f.read(strings.TrimSpace(text)) {
		return &sim.ParamError{Name: f.name, Takes: f.takes, Got: text}
	}
	return nil
}

func addStyleFlags(cmd *cobra.Command) *styleFlags {
	f := new(styleFlags)
	f.set = addFlagSet(cmd, func(own *cobra.Command) {
		flags := own.Flags()
		add := func(flag textFlag, help string) { flags.Var(flag, flag.name, help) }
		const length, limits = "a length such as 85mm, 8.5cm, 3.3in or 240pt", "two numbers such as 0,300, of which one may be left out"
		add(textFlag{"width", "length", length, readLength(&f.given.Width)}, "such as 85mm or 3.3in (default 640pt)")
		add(textFlag{"height", "length", length, readLength(&f.given.Height)}, "by default, what the panels need")
		add(textFlag{"font-size", "points", "a size in points, such as 8", f.readFontSize}, "of the text, at any width (default 10)")
		add(textFlag{"dpi", "int", "a whole number from 1", f.readDPI}, "the resolution of a PNG or GIF")
		flags.StringVar(&f.given.Title, "title", "", "in place of the finding and the line under it")
		flags.BoolVar(&f.noTitle, "no-title", false, "leave both out, for a figure that has a caption")
		flags.StringVar(&f.x.Label, "xlabel", "", "the label of the x axis")
		flags.StringVar(&f.y.Label, "ylabel", "", "the label of the y axis")
		add(textFlag{"xlim", "from,to", limits, readLimits(&f.x.Limits)}, "the range of the x axis")
		add(textFlag{"ylim", "from,to", limits, readLimits(&f.y.Limits)}, "the range of the y axis")
		add(textFlag{"dt", "time", "a time such as 0.005 or 2fs", f.readDt}, "the simulated time of a tick, such as 0.005 or 2fs; 0 leaves the time out")
		flags.StringSliceVar(&f.colours, "colours", nil, "for the entries of the legend, in order: names such as teal, or hex such as #0072B2")
		flags.StringSliceVar(&f.labels, "labels", nil, "for the entries of the legend, in order")
	})
	return f
}

func readLength(to *chart.Length) func(string) bool {
	return func(text string) bool {
		length, err := chart.ParseLength(text)
		*to = length
		return err == nil && length > 0
	}
}

func (f *styleFlags) readFontSize(text string) bool {
	size, err := strconv.ParseFloat(strings.TrimSuffix(text, "pt"), 64)
	f.given.FontSize = size
	return err == nil && size > 0
}

func (f *styleFlags) readDPI(text string) bool {
	dpi, err := strconv.Atoi(text)
	f.given.DPI = dpi
	return err == nil && dpi > 0
}

var limitsSeparator = regexp.MustCompile(`,|:|\.\.`)

func readLimits(to *chart.Values) func(string) bool {
	return func(text string) bool {
		ends := limitsSeparator.Split(text, -1)
		*to = chart.Values{math.NaN(), math.NaN()}
		for i, end := range ends[:min(len(ends), 2)] {
			end = strings.TrimSpace(end)
			limit, err := strconv.ParseFloat(end, 64)
			if end != "" && (err != nil || math.IsNaN(limit) || math.IsInf(limit, 0)) {
				return false
			}
			if end != "" {
				(*to)[i] = limit
			}
		}
		return len(ends) == 2
	}
}

var timeForm = regexp.MustCompile(`^([\d.]+(?:[eE][-+]?\d+)?) *(\pL*)$`)

func (f *styleFlags) readDt(text string) bool {
	m := timeForm.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	dt, err := strconv.ParseFloat(m[1], 64)
	f.x.TickSeconds, f.x.TimeUnit = dt, m[2]
	return err == nil
}

// check refuses what no chart could take, before any run is read.
func (f *styleFlags) check() (err error) {
	if f.noTitle && f.set.Changed("title") {
		return errors.New("--title and --no-title do not go together")
	}
	for _, colour := range f.colours {
		err = cmp.Or(err, chart.Colour(colour).Validate())
	}
	return err
}

func (f *styleFlags) apply(c *chart.Chart) error {
	c.Width, c.Height, c.FontSize, c.DPI = f.given.Width, f.given.Height, f.given.FontSize, f.given.DPI
	if f.noTitle || f.set.Changed("title") {
		c.Title, c.Subtitle = f.given.Title, ""
		for i := range c.Frames {
			c.Frames[i].Title = ""
		}
	}
	legend := c.Legend()
	switch {
	case len(legend) == 0 && (len(f.labels) > 0 || len(f.colours) > 1):
		return errors.New("this chart has no legend, so it takes no --labels, and only one colour")
	case len(legend) > 0 && max(len(f.colours), len(f.labels)) > len(legend):
		return fmt.Errorf("more colours or labels are given than the legend has entries: %s", words.List(legend))
	}
	c.EachPanel(func(p *chart.Panel) {
		f.applyToAxes(p)
		p.Series = slices.Clone(p.Series) // frames may share them
		for i, s := range p.Series {
			entry := slices.Index(legend, s.Name)
			if len(legend) == 0 && s.Text == "" {
				entry = 0
			}
			if entry >= 0 && entry < len(f.colours) {
				p.Series[i].Colour = chart.Colour(f.colours[entry])
			}
			if entry >= 0 && entry < len(f.labels) {
				p.Series[i].Name = f.labels[entry]
			}
		}
	})
	return nil
}

func (f *styleFlags) warnings(c chart.Chart) (warnings []string) {
	uses := func(has func(chart.Panel) bool) bool { return slices.ContainsFunc(c.Panels, has) }
	if f.x.TickSeconds > 0 && !uses(func(p chart.Panel) bool { return p.X.TickSeconds == f.x.TickSeconds }) {
		warnings = append(warnings, "--dt had no effect, since the chart has no axis of ticks.")
	}
	isRecoloured := func(s chart.Series) bool {
		return s.Style != chart.Cells && slices.Contains(f.colours, string(s.Colour))
	}
	if len(f.colours) > 0 && !uses(func(p chart.Panel) bool { return slices.ContainsFunc(p.Series, isRecoloured) }) {
		warnings = append(warnings, "--colours had no effect, since this chart's colours have a meaning of their own.")
	}
	return warnings
}

// tickLabel is that of an axis of ticks, with or without the time.
var tickLabel = regexp.MustCompile(`^((?:first divergent )?tick)(?: and simulated time)?$`)

func (f *styleFlags) applyToAxes(p *chart.Panel) {
	ticks := tickLabel.FindStringSubmatch(p.X.Label)
	if f.set.Changed("dt") && ticks != nil {
		p.X.Label, p.X.TickSeconds, p.X.TimeUnit = ticks[1], f.x.TickSeconds, cmp.Or(f.x.TimeUnit, p.X.TimeUnit)
		if p.X.TickSeconds > 0 {
			p.X.Label += " and simulated time"
		}
	}
	if f.set.Changed("xlabel") {
		p.X.Label = f.x.Label
	}
	if f.set.Changed("ylabel") {
		p.Y.Label = f.y.Label
	}
	p.X.Limits, p.Y.Limits = f.x.Limits, f.y.Limits
}
