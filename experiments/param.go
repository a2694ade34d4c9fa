package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// Param ties a name to a typed variable. Its value at the time of binding is
// the default. A Param is also a flag's value, for packages flag and pflag.
type Param struct {
	Name, Help string
	Takes      string   // the values that it accepts, in words
	Choices    []string // those values, if there is a list
	// Follows names another parameter, such as "model", that decides this one's default
	// and whether it exists at all. While it has no value, String returns "".
	Follows string
	// OnlyMeasures means that it decides how runs are compared, and not what they do.
	OnlyMeasures bool

	kind  string
	get   func() string
	parse func(string) bool
	// spell returns what String would after a Set, and changes nothing.
	spell func(string) (string, bool)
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

// Type returns "int", "float", "bool" or "string", or "" for a [Placeholder].
func (p Param) Type() string { return p.kind }

// absent reports whether the parameter does not exist with the present model.
func (p Param) absent() bool { return p.Follows != "" && p.String() == "" }

// bind completes p with a variable, and the two functions between its values and text.
func bind[T any](p Param, v *T, read func(string) (T, bool), write func(T) string) Param {
	p.get = func() string { return write(*v) }
	p.parse = func(text string) bool {
		value, ok := read(text)
		if ok {
			*v = value
		}
		return ok
	}
	p.spell = func(text string) (string, bool) {
		value, ok := read(text)
		return write(value), ok
	}
	return p
}

// Int binds a whole number from lo to hi, written in decimal or as 0x hex.
func Int[N ~int | ~int32 | ~int64 | ~uint32](v *N, name, help string, lo, hi int64) Param {
	read := func(text string) (N, bool) {
		n, err := words.ParseInt(text)
		return N(n), err == nil && lo <= n && n <= hi && int64(N(n)) == n
	}
	write := func(n N) string { return strconv.FormatInt(int64(n), 10) }
	return bind(Param{Name: name, Help: help, Takes: fmt.Sprintf("a whole number from %d to %d", lo, hi), kind: "int"}, v, read, write)
}

// Float binds a number from lo to hi.
func Float(v *float64, name, help string, lo, hi float64) Param {
	read := func(text string) (float64, bool) {
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return x, err == nil && lo <= x && x <= hi
	}
	write := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	return bind(Param{Name: name, Help: help, Takes: fmt.Sprintf("a number from %g to %g", lo, hi), kind: "float"}, v, read, write)
}

// Bool binds a switch.
func Bool(v *bool, name, help string) Param {
	read := func(text string) (bool, bool) {
		b, err := strconv.ParseBool(strings.TrimSpace(text))
		return b, err == nil
	}
	return bind(Param{Name: name, Help: help, Takes: "true or false", kind: "bool"}, v, read, strconv.FormatBool)
}

// Text binds any text.
func Text(v *string, name, help string) Param {
	read := func(text string) (string, bool) { return text, true }
	return bind(Param{Name: name, Help: help, Takes: "any text", kind: "string"}, v, read, asText)
}

// Placeholder binds the value of a {name} in a command. It has no default and no type, and
// is kept as it was written.
func Placeholder(v *string, name, help string) Param {
	read := func(text string) (string, bool) { return text, text != "" }
	return bind(Param{Name: name, Help: help, Takes: "a value that is not empty"}, v, read, asText)
}

// Missing returns an error if the parameter needs a value, and has none.
func (p Param) Missing() error {
	if p.kind != "" || p.Follows != "" || p.String() != "" {
		return nil
	}
	return fmt.Errorf("the command has {%s}, which is unknown; give %[1]s=VALUE, or write {{%[1]s}} to keep the braces", p.Name)
}

// Choice binds one of a list of names, in any letter case.
func Choice[S ~string](v *S, name, help string, choices ...S) Param {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	read := func(text string) (S, bool) {
		i := slices.Index(names, text)
		if i < 0 {
			i = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, strings.TrimSpace(text)) })
		}
		if i < 0 {
			return "", false
		}
		return choices[i], true
	}
	return bind(Param{Name: name, Help: help, Takes: "one of " + strings.Join(names, ", "), Choices: names, kind: "string"}, v, read, asText)
}

func asText[S ~string](s S) string { return string(s) }

// Params is a list of parameters.
type Params []Param

// Set gives values to parameters, each written as name=value.
func (ps Params) Set(settings ...string) error {
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("%q is not name=value", setting)
		}
		i := ps.index(name)
		if i < 0 {
			return fmt.Errorf("there is no parameter %q; there are %s", name, strings.Join(ps.names(), ", "))
		}
		if err := ps[i].Set(value); err != nil {
			return err
		}
	}
	return nil
}

func (ps Params) index(name string) int {
	return slices.IndexFunc(ps, func(p Param) bool { return p.Name == name })
}

func (ps Params) names() (names []string) {
	for _, p := range ps {
		names = append(names, p.Name)
	}
	return names
}

// Values returns the current values, of the parameters that have one.
func (ps Params) Values() data.Params {
	values := make(data.Params, 0, len(ps))
	for _, p := range ps {
		if !p.absent() {
			values = append(values, data.Param{Name: p.Name, Value: p.String()})
		}
	}
	return values
}

// validate checks variables that were assigned to directly. One that follows another
// can only be set through its Param, and setting it again would stop it following.
func (ps Params) validate() error {
	for _, p := range ps {
		if p.Follows != "" {
			continue
		}
		if err := cmp.Or(p.Missing(), p.Set(p.String())); err != nil {
			return err
		}
	}
	return nil
}
