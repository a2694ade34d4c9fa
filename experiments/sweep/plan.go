package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
)

// The formats of a sweep's folder. Only that of a program needs a later one than the first.
const (
	format        = 1
	hashedFormat  = 2 // a job's identity has the hashes of the files that its command names; it is only read
	programFormat = 3
)

// plan is sweep.json: a checked grid. Every job follows from it alone.
type plan struct {
	Format     int    `json:"ulplab_sweep_format"`
	Experiment string `json:"experiment"`
	Code       string `json:"code"` // ulplab's hash, and the experiment's version
	Traces     Traces `json:"traces"`
	// Axes has every parameter, with one value if it is not swept. Its order, and
	// that of the values, does not depend on how the grid was written.
	Axes       []column     `json:"params"`
	Program    *programPlan `json:"program,omitempty"`
	AllowWrite []string     `json:"allow_write,omitempty"`
}

type column struct {
	Axis
	Type string `json:"type"`
	// Follows names the axis, such as model, by whose value each job looks this one's up
	// in Defaults. A job that finds none has no such parameter. Values is then only "".
	Follows  string            `json:"follows,omitempty"`
	Defaults map[string]string `json:"defaults,omitempty"`
}

const repeatKey = "repeat" // the column that repeats becomes

func newPlan(e experiments.Experiment, grid []Axis, traces Traces, code string) (*plan, error) {
	var replicate, repeats int
	params := append(e.New().Bind(), experiments.Int(&repeats, repeatsKey, "", 1, MaxJobs))
	var known []string
	seed := slices.IndexFunc(params, func(p experiments.Param) bool { return p.Name == "seed" })
	if seed >= 0 {
		params = slices.Insert(params, seed, experiments.Int(&replicate, replicateKey, "", 0, math.MaxInt32))
	}
	for _, p := range params {
		known = append(known, p.Name)
	}
	given := map[string]Axis{}
	for _, a := range grid {
		i := slices.Index(known, a.Name)
		if i < 0 {
			i = slices.IndexFunc(known, func(name string) bool { return normal(name) == normal(a.Name) })
		}
		switch {
		case i < 0:
			return nil, a.errorf("%s has no parameter %q%s", e.Name, a.Name, cmp.Or(words.Suggest(a.Name, known), "; it has "+words.List(known)))
		case given[known[i]].Name != "":
			return nil, a.errorf("%s is given twice", a.Name)
		case len(a.Values) == 0 || known[i] == repeatsKey && len(a.Values) > 1:
			return nil, a.errorf("%s cannot have %s", a.Name, words.Count(len(a.Values), "value"))
		}
		given[known[i]] = a
	}
	if a := given[replicateKey]; a.Name != "" && given["seed"].Name != "" {
		return nil, a.errorf("replicate chooses the seed, so give only one of them")
	}
	p, jobs := &plan{Format: format, Experiment: e.Name, Code: code, Traces: traces}, 1.0
	for _, param := range params {
		a, swept := given[param.Name]
		if !swept && (param.Name == replicateKey || param.Name == repeatsKey || param.Name == "seed" && given[replicateKey].Name != "") {
			continue
		}
		if !swept && param.Follows != "" {
			p.addFollower(e, param)
			continue
		}
		c, err := canonical(param, a)
		if err != nil {
			return nil, err
		}
		if c.Name == repeatsKey {
			c.Axis = Axis{Name: repeatKey}
			c.add(fmt.Sprint("1..", repeats)) // its size was checked
		}
		p.Axes, jobs = append(p.Axes, c), jobs*float64(len(c.Values))
	}
	if jobs > MaxJobs {
		return nil, fmt.Errorf("the grid has %.0f jobs; the limit is %d", jobs, MaxJobs)
	}
	for i := range p.size() {
		if _, err := p.job(i).configure(p, e); err != nil {
			return nil, fmt.Errorf("with %v: %v", p.job(i).label(p), err)
		}
	}
	return p, nil
}

// addFollower adds a parameter that was not given, and whose default another decides.
// It is left out if no job has it, and is a plain axis if all have one value.
func (p *plan) addFollower(e experiments.Experiment, param experiments.Param) {
	at := p.axis(param.Follows)
	if at < 0 { // a seed, for which replicate stands
		return
	}
	leader := p.Axes[at]
	c := column{Axis: Axis{Name: param.Name, Values: []string{""}}, Type: param.Type(), Follows: leader.Name, Defaults: map[string]string{}}
	for _, value := range leader.Values {
		params := e.New().Bind()
		params.Set(leader.Name + "=" + value) // it was checked as an axis
		found := params.Values().Get(param.Name)
		if found != "" {
			c.Defaults[value] = found
		}
	}
	distinct := sorted(slices.Collect(maps.Values(c.Defaults)))
	if len(distinct) == 1 && len(c.Defaults) == len(leader.Values) {
		c = column{Axis: Axis{Name: c.Name, Values: distinct}, Type: c.Type}
	}
	if len(distinct) > 0 {
		p.Axes = append(p.Axes, c)
	}
}

// axis returns the position of the axis with a given name, or -1.
func (p *plan) axis(name string) int {
	return slices.IndexFunc(p.Axes, func(c column) bool { return c.Name == name })
}

// canonical checks an axis, and spells and orders its values in one way.
func canonical(param experiments.Param, a Axis) (column, error) {
	c := column{Axis: Axis{Name: param.Name}, Type: param.Type()}
	for _, v := range a.Values {
		if err := param.Set(v); err != nil {
			return c, a.errorf("%v", err)
		}
		c.Values = append(c.Values, param.String())
	}
	if len(c.Values) == 0 {
		c.Values = []string{param.String()}
	}
	c.Values = sorted(c.Values)
	return c, nil
}

// sorted orders numbers by value and then text, and drops repeats.
func sorted(values []string) []string {
	key := func(s string) float64 {
		if x, err := strconv.ParseFloat(s, 64); err == nil {
			return x
		}
		return math.Inf(1)
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a, b)) })
	return slices.Compact(values)
}

func (p *plan) size() int {
	n := 1
	for _, c := range p.Axes {
		n = min(n*len(c.Values), MaxJobs+1)
	}
	return n
}

// fixed returns the parameters that have one value in all jobs.
func (p *plan) fixed() (params data.Params) {
	for _, c := range p.Axes {
		if len(c.Values) == 1 && c.Values[0] != "" {
			params = append(params, data.Param{Name: c.Name, Value: c.Values[0]})
		}
	}
	return params
}
