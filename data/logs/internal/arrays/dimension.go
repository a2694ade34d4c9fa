package arrays

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/arrayfile"
	"github.com/ulplab/ulplab/data/logs/internal/record"
)

// chooseDim finds the dimension of the ticks, and the axis that each variable has it as.
func (p *piece) chooseDim(o *record.Settings) {
	p.timeline = timeline{count: 1}
	p.alongNothing()
	bySize := slices.SortedStableFunc(slices.Values(p.variables), func(a, b *variable) int {
		return cmp.Compare(arrayfile.Cells(b.Dims), arrayfile.Cells(a.Dims))
	})
	for _, word := range o.Tick {
		if word == "none" || p.alongGiven(word, bySize) {
			p.given = word
			break
		}
	}
	if p.given == "" {
		p.alongUsual(o, bySize)
	}
	if p.hasDim && p.coordinate == nil {
		p.coordinate = bestCoordinate(o, slices.DeleteFunc(bySize, func(v *variable) bool { return v.axis != 0 }), 0)
	}
}

func (p *piece) alongNothing() {
	for _, v := range p.variables {
		v.axis = arrayfile.Whole
	}
}

// alongGiven takes the number of an axis as NumPy counts them, or the name of a dimension or of its coordinate.
func (p *piece) alongGiven(word string, bySize []*variable) bool {
	if axis, err := strconv.Atoi(word); err == nil {
		ok := len(bySize) > 0 && axis >= -len(bySize[0].Dims) && axis < len(bySize[0].Dims)
		if ok {
			p.along(bySize[0], axis)
		}
		return ok
	}
	isIt := func(name string) bool {
		return strings.EqualFold(name, word) || strings.EqualFold(baseName(name), word)
	}
	for _, v := range bySize {
		if len(v.Dims) == 1 && isIt(v.name) && v.Element.Type() != data.Text {
			p.alongCoordinate(v)
			return true
		}
	}
	return p.alongFirst(bySize, func(d arrayfile.Dim) bool { return isIt(d.Name) })
}

func (p *piece) alongUsual(o *record.Settings, bySize []*variable) {
	bestRank := 0
	for _, v := range bySize {
		for _, d := range v.Dims {
			bestRank = max(bestRank, tickRank(o, d.Name))
		}
	}
	// In the file of one step, a dimension that can grow is more likely that of the particles, and a t their temperature.
	leastRank := 0
	if p.Step != "" {
		leastRank = record.WeakRank
	}
	isRecords := func(d arrayfile.Dim) bool { return d.Unlimited && (p.Step == "" || tickRank(o, d.Name) > 0) }
	switch coordinate := bestCoordinate(o, bySize, leastRank); {
	case p.alongFirst(bySize, isRecords):
	case bestRank > 0 && p.alongFirst(bySize, func(d arrayfile.Dim) bool { return tickRank(o, d.Name) == bestRank }):
	case coordinate != nil:
		p.alongCoordinate(coordinate)
	case p.Step == "" && len(bySize) > 0 && len(bySize[0].Dims) > 0:
		p.along(bySize[0], 0)
	}
}

// tickRank says how surely a name is that of a step or a time, or is 0.
func tickRank(o *record.Settings, name string) int {
	name = baseName(name)
	switch m := o.MeaningOf(name); {
	case m.Role == record.TickRole && !strings.EqualFold(name, "f"): // among arrays, that is a force or a distribution
		return m.Rank
	case strings.HasPrefix(record.BareName(name), "time"):
		return 1
	}
	return 0
}

// bestCoordinate returns the variable that is named as its one dimension is, or else that is most surely a step or a time, or nil.
func bestCoordinate(o *record.Settings, variables []*variable, leastRank int) (best *variable) {
	bestRank := max(leastRank-1, 0)
	isAlongTicks := !slices.ContainsFunc(variables, func(v *variable) bool { return v.axis != 0 })
	for _, v := range variables {
		if len(v.Dims) != 1 || v.Element.Type() == data.Text {
			continue
		}
		if isAlongTicks && v.Name != "" && v.Name == v.Dims[0].Name {
			return v
		}
		if rank := tickRank(o, cmp.Or(v.Name, v.name)); rank > bestRank {
			best, bestRank = v, rank
		}
	}
	return best
}

// alongFirst takes the first dimension that fits, and reports whether there is one.
func (p *piece) alongFirst(variables []*variable, fits func(arrayfile.Dim) bool) bool {
	for _, v := range variables {
		if axis := slices.IndexFunc(v.Dims, fits); axis >= 0 {
			p.along(v, axis)
			return true
		}
	}
	return false
}

// alongCoordinate takes the dimension of a variable. Unnamed, that is the first of the others, or if none has it so, their last.
func (p *piece) alongCoordinate(c *variable) {
	p.along(c, 0)
	if !slices.ContainsFunc(p.variables, func(v *variable) bool { return v.axis == 0 && len(v.Dims) > 1 }) {
		p.along(c, -1)
	}
	p.coordinate = c
}

// along takes an axis of a variable, counted from its last if negative. Other variables have that
// dimension if they name it, or where there are no names, if they are as long along the same axis.
func (p *piece) along(leader *variable, axis int) {
	place := func(v *variable) int {
		if axis < 0 {
			return len(v.Dims) + axis
		}
		return axis
	}
	dim := leader.Dims[place(leader)]
	p.hasDim, p.count = true, 0
	p.source = cmp.Or(baseName(dim.Name), fmt.Sprint("axis ", axis))
	for _, v := range p.variables {
		at := place(v)
		if len(v.Dims) == 1 && (axis < 0 || tickRank(new(record.Settings), cmp.Or(v.Name, v.name)) > 0) {
			at = 0
		}
		v.axis = arrayfile.Whole
		switch {
		case dim.Name != "":
			v.axis = slices.IndexFunc(v.Dims, func(d arrayfile.Dim) bool { return d.Name == dim.Name })
		case at < 0 || at >= len(v.Dims) || v.Dims[at].Name != "":
		case v.Dims[at].Len == dim.Len, v.Dims[at].Unlimited && dim.Unlimited:
			v.axis = at
		}
		if v.axis != arrayfile.Whole && arrayfile.Cells(v.Dims) > 0 { // only then does the file's size bound the length
			p.count = max(p.count, v.Dims[v.axis].Len)
		}
	}
}
