package experiments

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
)

// Param ties a name to a typed variable. Its value at the time of binding is
// the default. A Param is also a flag's value, for packages flag and pflag.
type Param struct {
	Name, Help string
	Takes      string   // the values that it accepts, in words
	Choices    []string // those values, if there is a list

	kind  string
	get   func() string
	parse func(string) bool
}

// Set parses text into the variable, or returns a [*sim.ParamError].
func (p Param) Set(text string) error {
	if !p.parse(text) {
		return &sim.ParamError{Name: p.Name, Takes: p.Takes, Got: text}
	}
	return nil
}

// String returns the variable's value, in a form that Set accepts.
func (p Param) String() string { return p.get() }

// Type returns "int", "float", "bool" or "string".
func (p Param) Type() string { return p.kind }

// Int binds a whole number from lo to hi, written in decimal or as 0x hex.
func Int[N ~int | ~int32 | ~int64 | ~uint32](v *N, name, help string, lo, hi int64) Param {
	return Param{name, help, fmt.Sprintf("a whole number from %d to %d", lo, hi), nil, "int",
		func() string { return fmt.Sprint(int64(*v)) },
		func(text string) bool {
			n, err := parseInt(text)
			if err != nil || n < lo || n > hi || int64(N(n)) != n {
				return false
			}
			*v = N(n)
			return true
		}}
}

// parseInt reads 010 as ten, where strconv's base 0 would read it as eight.
func parseInt(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(strings.TrimLeft(text, "+-"), "0x") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

// Float binds a number from lo to hi.
func Float(v *float64, name, help string, lo, hi float64) Param {
	return Param{name, help, fmt.Sprintf("a number from %g to %g", lo, hi), nil, "float",
		func() string { return strconv.FormatFloat(*v, 'g', -1, 64) },
		func(text string) bool {
			x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil || math.IsNaN(x) || x < lo || x > hi {
				return false
			}
			*v = x
			return true
		}}
}

// Bool binds a switch.
func Bool(v *bool, name, help string) Param {
	return Param{name, help, "true or false", nil, "bool",
		func() string { return strconv.FormatBool(*v) },
		func(text string) bool {
			b, err := strconv.ParseBool(strings.TrimSpace(text))
			if err == nil {
				*v = b
			}
			return err == nil
		}}
}

// Text binds any text.
func Text(v *string, name, help string) Param {
	return Param{name, help, "any text", nil, "string", func() string { return *v }, func(text string) bool { *v = text; return true }}
}

// Choice binds one of a list of names, in any letter case.
func Choice[S ~string](v *S, name, help string, choices ...S) Param {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	return Param{name, help, "one of " + strings.Join(names, ", "), names, "string",
		func() string { return string(*v) },
		func(text string) bool {
			i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, strings.TrimSpace(text)) })
			if i >= 0 {
				*v = choices[i]
			}
			return i >= 0
		}}
}

// Params is a list of parameters.
type Params []Param

// Set gives values to parameters, each written as name=value.
func (ps Params) Set(settings ...string) error {
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("%q is not name=value", setting)
		}
		i := slices.IndexFunc(ps, func(p Param) bool { return p.Name == name })
		if i < 0 {
			var known []string
			for _, p := range ps {
				known = append(known, p.Name)
			}
			return fmt.Errorf("there is no parameter %q; there are %s", name, strings.Join(known, ", "))
		}
		if err := ps[i].Set(value); err != nil {
			return err
		}
	}
	return nil
}

// Values returns the current values.
func (ps Params) Values() data.Params {
	values := make(data.Params, len(ps))
	for i, p := range ps {
		values[i] = data.Param{Name: p.Name, Value: p.String()}
	}
	return values
}

// validate checks variables that were assigned to directly.
func (ps Params) validate() error {
	for _, p := range ps {
		if err := p.Set(p.String()); err != nil {
			return err
		}
	}
	return nil
}
