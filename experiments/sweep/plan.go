package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/words"
)

// newPlan checks a grid, and each of its jobs.
func newPlan(e experiments.Experiment, grid []Axis, traces Traces, code string) (*store.Plan, error) {
	var replicate, repeats int
	params := append(e.New().Bind(), experiments.Int(&repeats, store.RepeatsKey, "", 1, MaxJobs))
	var known []string
	seed := slices.IndexFunc(params, func(p experiments.Param) bool { return p.Name == "seed" })
	if seed >= 0 {
		params = slices.Insert(params, seed, experiments.Int(&replicate, store.ReplicateKey, "", 0, math.MaxInt32))
	}
	for _, p := range params {
		known = append(known, p.Name)
	}
	given := map[string]Axis{}
	for _, a := range grid {
		i := slices.Index(known, a.Name)
		if i < 0 {
			i = slices.IndexFunc(known, func(name string) bool { return store.Normal(name) == store.Normal(a.Name) })
		}
		switch {
		case i < 0 && e.Unused != nil:
			return nil, a.Errorf("%v", e.Unused(a.Name))
		case i < 0:
			return nil, a.Errorf("%s has no parameter %q%s", e.Name, a.Name, cmp.Or(words.Suggest(a.Name, known), "; it has "+words.List(known)))
		case given[known[i]].Name != "":
			return nil, a.Errorf("%s is given twice", a.Name)
		case len(a.Values) == 0 || known[i] == store.RepeatsKey && len(a.Values) > 1:
			return nil, a.Errorf("%s cannot have %s", a.Name, words.Count(len(a.Values), "value"))
		}
		given[known[i]] = a
	}
	if a := given[store.ReplicateKey]; a.Name != "" && given["seed"].Name != "" {
		return nil, a.Errorf("replicate chooses the seed, so give only one of them")
	}
	p, jobs := &store.Plan{Format: store.Format, Experiment: e.Name, Code: code, Traces: traces, About: e.About}, 1.0
	for _, param := range params {
		a, swept := given[param.Name]
		if !swept && (param.Name == store.ReplicateKey || param.Name == store.RepeatsKey || param.Name == "seed" && given[store.ReplicateKey].Name != "") {
			continue
		}
		if !swept && param.Follows != "" {
			addFollower(p, e, param)
			continue
		}
		c, err := canonical(param, a)
		if err != nil {
			return nil, err
		}
		if c.Name == store.RepeatsKey {
			a = Axis{}
			a.Add(fmt.Sprint("1..", repeats)) // its size was checked
			c.Name, c.Values = store.RepeatKey, a.Values
		}
		p.Axes, jobs = append(p.Axes, c), jobs*float64(len(c.Values))
	}
	if jobs > MaxJobs {
		return nil, fmt.Errorf("the grid has %.0f jobs; the limit is %d", jobs, MaxJobs)
	}
	for i := range p.Size() {
		if _, err := configure(e, p, p.Job(i)); err != nil {
			return nil, fmt.Errorf("with %v: %v", p.Job(i).Label(p), err)
		}
	}
	return p, nil
}

// addFollower adds a parameter that was not given, and whose default another decides.
// It is left out if no job has it, and is a plain axis if all have one value.
func addFollower(p *store.Plan, e experiments.Experiment, param experiments.Param) {
	at := p.Axis(param.Follows)
	if at < 0 { // a seed, for which replicate stands
		return
	}
	leader := p.Axes[at]
	c := store.Column{Name: param.Name, Values: []string{""}, Type: param.Type(), Follows: leader.Name, Defaults: map[string]string{}}
	for _, value := range leader.Values {
		params := e.New().Bind()
		params.Set(leader.Name + "=" + value) // it was checked as an axis
		found := params.Values().Get(param.Name)
		if found != "" {
			c.Defaults[value] = found
		}
	}
	distinct := store.Sorted(slices.Collect(maps.Values(c.Defaults)))
	if len(distinct) == 1 && len(c.Defaults) == len(leader.Values) {
		c = store.Column{Name: c.Name, Values: distinct, Type: c.Type}
	}
	if len(distinct) > 0 {
		p.Axes = append(p.Axes, c)
	}
}

// canonical checks an axis, and spells and orders its values in one way.
func canonical(param experiments.Param, a Axis) (store.Column, error) {
	c := store.Column{Name: param.Name, Type: param.Type(), Untyped: param.Type() == ""}
	for _, v := range a.Values {
		if err := param.Set(v); err != nil {
			return c, a.Errorf("%v", err)
		}
		c.Values = append(c.Values, param.String())
	}
	if len(c.Values) == 0 {
		c.Values = []string{param.String()}
	}
	c.SetValues(c.Values)
	return c, param.Missing()
}

// configure returns the experiment's job for a point of the grid.
func configure(e experiments.Experiment, grid *store.Plan, j store.Job) (experiments.Job, error) {
	var settings []string
	for _, p := range j.Settings(grid) {
		settings = append(settings, p.Name+"="+p.Value)
	}
	work := e.New()
	if err := work.Bind().Set(settings...); err != nil {
		return nil, err
	}
	if v, ok := work.(experiments.Validator); ok {
		return work, v.Validate()
	}
	return work, nil
}
