package sim

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// Parameter is one of a model's own parameters.
type Parameter struct {
	Name, Help string
	Default    string // as it would be typed

	index  []int // in the state
	goType reflect.Type
	lo, hi float64
}

func newParameter(field reflect.StructField, value reflect.Value) (Parameter, error) {
	p := Parameter{Name: outerName(field, "-"), Help: field.Tag.Get("help"), index: field.Index, goType: field.Type}
	if p.Type() == "" {
		return p, fmt.Errorf("%s is a %v, which is neither a column nor a parameter; %s", field.Name, field.Type, howToHide)
	}
	p.Default = spell(value)
	var err error
	p.lo, err = bound(field, "min", math.Inf(-1))
	if err == nil {
		p.hi, err = bound(field, "max", math.Inf(1))
	}
	return p, err
}

func bound(field reflect.StructField, tag string, otherwise float64) (float64, error) {
	text, ok := field.Tag.Lookup(tag)
	if !ok {
		return otherwise, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) {
		return 0, fmt.Errorf("the %s of %s is %q, which is not a number", tag, field.Name, text)
	}
	return x, nil
}

// Type returns "int", "float", "bool" or "string".
func (p Parameter) Type() string {
	switch zero := reflect.Zero(p.goType); {
	case zero.CanInt() || zero.CanUint():
		return "int"
	case zero.CanFloat():
		return "float"
	case zero.Kind() == reflect.Bool || zero.Kind() == reflect.String:
		return zero.Kind().String()
	}
	return ""
}

// Takes says in words which values the parameter accepts.
func (p Parameter) Takes() string {
	kind := "a finite number"
	switch p.Type() {
	case "bool":
		return "true or false"
	case "string":
		return "any text"
	case "int":
		kind = fmt.Sprintf("a whole number (%v)", p.goType.Kind())
	}
	switch hasLo, hasHi := !math.IsInf(p.lo, 0), !math.IsInf(p.hi, 0); {
	case hasLo && hasHi:
		return fmt.Sprintf("%s from %g to %g", kind, p.lo, p.hi)
	case hasLo:
		return fmt.Sprintf("%s of at least %g", kind, p.lo)
	case hasHi:
		return fmt.Sprintf("%s of at most %g", kind, p.hi)
	}
	return kind
}

// Parse returns the one spelling of the value in text, or a [*ParamError].
func (p Parameter) Parse(text string) (string, error) {
	value := reflect.New(p.goType).Elem()
	if !p.assign(value, text) {
		return "", &ParamError{p.Name, p.Takes(), text}
	}
	return spell(value), nil
}

// assign parses text into value, and reports whether the parameter takes it.
func (p Parameter) assign(value reflect.Value, text string) bool {
	inRange := func(x float64) bool { return p.lo <= x && x <= p.hi && !math.IsInf(x, 0) }
	switch {
	case value.CanFloat():
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		value.SetFloat(x)
		return err == nil && inRange(x) && !value.OverflowFloat(x)
	case value.CanInt():
		n, err := words.ParseInt(text)
		value.SetInt(n)
		return err == nil && inRange(float64(n)) && !value.OverflowInt(n)
	case value.CanUint():
		n, err := words.ParseInt(text)
		value.SetUint(uint64(n))
		return err == nil && inRange(float64(n)) && n >= 0 && !value.OverflowUint(uint64(n))
	case value.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(strings.TrimSpace(text))
		value.SetBool(b)
		return err == nil
	}
	value.SetString(text)
	return true
}

// spell ignores any String method, so that assign can read the text back.
func spell(value reflect.Value) string {
	switch {
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'g', -1, value.Type().Bits())
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10)
	case value.Kind() == reflect.Bool:
		return strconv.FormatBool(value.Bool())
	}
	return value.String()
}
