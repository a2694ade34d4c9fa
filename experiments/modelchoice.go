package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/internal/nudge"
	"github.com/ulplab/ulplab/sim"
)

// ModelChoice is the part of a job that picks one of several models and sets it up. The
// model decides which parameters there are and what their defaults are, yet they may be
// given in any order, so they are checked against it only by [ModelChoice.Simulation].
//
// A copy is independent of its original.
type ModelChoice struct {
	menu   *menu
	model  string
	given  data.Params
	prefix string       // of a variant's names
	base   *ModelChoice // what a variant follows, or nil
}

// menu is what is worked out once for a list of models.
type menu struct {
	models   []sim.Definition
	names    []string
	defaults []data.Params // by model
	params   Params        // of all the models; only their descriptions and spell are used
	err      error         // of the first model that is not valid
}

const modelKey = "model"

// ChooseModel returns a choice among models, which starts at the first.
func ChooseModel(models ...sim.Definition) ModelChoice {
	m := &menu{models: models}
	if len(models) == 0 {
		return ModelChoice{menu: &menu{names: []string{""}, defaults: []data.Params{nil}, err: errNoModel}}
	}
	for _, model := range models {
		m.add(model)
	}
	return ModelChoice{menu: m, model: m.names[0]}
}

func (m *menu) add(model sim.Definition) {
	s := DefaultSimulation(model)
	d, err := s.describe()
	if err == nil && slices.Contains(m.names, d.Name) {
		err = fmt.Errorf("two models are called %s", d.Name)
	}
	params := s.bind(d)
	m.names, m.defaults, m.err = append(m.names, d.Name), append(m.defaults, params.Values()), cmp.Or(m.err, err)
	for _, p := range params {
		i := m.params.index(p.Name)
		if i < 0 {
			m.params = append(m.params, p)
		} else {
			m.params[i] = either(m.params[i], p)
		}
	}
}

// either returns a parameter that takes what a or b does.
func either(a, b Param) Param {
	if a.Takes == b.Takes {
		return a
	}
	merged := a
	merged.spell = func(text string) (string, bool) {
		value, ok := a.spell(text)
		if ok {
			return value, true
		}
		return b.spell(text)
	}
	for _, choice := range b.Choices {
		if !slices.Contains(merged.Choices, choice) {
			merged.Choices = append(slices.Clip(merged.Choices), choice)
			merged.Takes = "one of " + strings.Join(merged.Choices, ", ")
		}
	}
	if a.kind != b.kind {
		merged.kind = "string"
	}
	return merged
}

// Variant returns a second run of c's model, which has c's settings except for those
// that it is given itself. Its parameters are named with a prefix, and have no value
// until then. It has neither model nor ticks. It keeps the pointer c.
func (c *ModelChoice) Variant(prefix string) ModelChoice {
	return ModelChoice{menu: c.menu, prefix: prefix, base: c}
}

// Bind returns the parameter model, and then those of all the models.
func (c *ModelChoice) Bind() Params {
	params := make(Params, 0, 1+len(c.menu.params))
	if c.base == nil {
		params = append(params, Choice(&c.model, modelKey, "the simulation", c.menu.names...))
	}
	for _, p := range c.menu.params {
		if c.base == nil || p.Name != "ticks" {
			params = append(params, c.follower(p))
		}
	}
	return params
}

func (c *ModelChoice) follower(p Param) Param {
	name, spell := p.Name, p.spell
	p.Name, p.Follows = c.prefix+name, modelKey
	p.get = func() string {
		if c.base != nil || has(c.given, name) {
			return c.given.Get(name)
		}
		return c.menu.defaults[c.index()].Get(name)
	}
	p.parse = func(text string) bool {
		value, ok := spell(text)
		if c.base != nil && p.kind == "float" && nudge.Is(text) {
			value, ok = text, true
		}
		if ok {
			c.given = with(c.given, name, value)
		}
		return ok
	}
	return p
}

func has(params data.Params, name string) bool {
	return slices.ContainsFunc(params, func(p data.Param) bool { return p.Name == name })
}

func (c *ModelChoice) index() int {
	if c.base != nil {
		return c.base.index()
	}
	return slices.Index(c.menu.names, c.model)
}

// Simulation returns the chosen run, or says why the model does not take a setting.
func (c *ModelChoice) Simulation() (Simulation, error) {
	if c.menu.err != nil {
		return Simulation{}, c.menu.err
	}
	given := c.given
	if c.base != nil {
		given = slices.Concat(c.base.given, given)
	}
	var settings []string
	model := c.index()
	for _, p := range given {
		if !has(c.menu.defaults[model], p.Name) {
			return Simulation{}, fmt.Errorf("%s has no parameter %q; its parameters and their defaults are %v", c.menu.names[model], p.Name, c.menu.defaults[model])
		}
		if slices.Contains(c.Nudges(), p) {
			var err error
			p.Value, err = nudge.Apply(p.Value, p.Name, c.base.Bind().Values().Get(p.Name))
			if err != nil {
				return Simulation{}, err
			}
		}
		settings = append(settings, p.Name+"="+p.Value)
	}
	s, err := NewSimulation(c.menu.models[model], settings...)
	return s, c.rename(err)
}

// Nudges returns the floats that a variant was given as so many ULPs from its base's, such as rho=+1ulp.
func (c *ModelChoice) Nudges() data.Params {
	return slices.DeleteFunc(slices.Clone(c.given), func(p data.Param) bool {
		return !nudge.Is(p.Value) || c.menu.params[c.menu.params.index(p.Name)].kind != "float"
	})
}

// rename gives a variant's prefix to the name in a [*sim.ParamError].
func (c *ModelChoice) rename(err error) error {
	bad, ok := err.(*sim.ParamError)
	if !ok {
		return err
	}
	return &sim.ParamError{Name: c.prefix + bad.Name, Takes: bad.Takes, Got: bad.Got}
}

// Validate implements [Validator].
func (c *ModelChoice) Validate() error {
	_, err := c.Simulation()
	return err
}

// Needs implements [Planner].
func (c *ModelChoice) Needs() Needs {
	s, _ := c.Simulation() // one that is not valid is never run
	return s.Needs()
}
