package kernel

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/internal/widget"
)

// The limits of one call of [Sliders].
const (
	maxPositions   = 400
	maxSliderBytes = 48 << 20
)

// Parameter is a name with its values, for [Sliders].
type Parameter struct {
	name   string
	values []reflect.Value
}

// Over returns a parameter. Numbers get a slider, and other values a menu. It starts at the first.
func Over[T any](name string, values ...T) Parameter {
	p := Parameter{name: name}
	for i := range values {
		p.values = append(p.values, reflect.ValueOf(&values[i]).Elem())
	}
	return p
}

// Sliders shows what a function returns, under a control for each of its parameters:
//
//	kernel.Sliders(func(model sim.Model, seed int) chart.Chart { … },
//		kernel.Over("model", sim.Bounce, sim.Collide), kernel.Over("seed", 1, 2, 3))
//
// The function may return anything that [Show] takes, several such values, and an error
// last. It is called ahead for every combination, from several goroutines at once, and all
// results go into the output. So the controls need no kernel, and work in an exported page.
// There may be 400 combinations, and 48 MiB of output; a chart takes about 0.1 MiB.
func Sliders(function any, params ...Parameter) {
	s, err := newSliders(reflect.ValueOf(function), params)
	fail(err)
	slidersAtWork.Add(1)
	shown, err := s.run()
	slidersAtWork.Add(-1)
	fail(err)
	Show(shown)
}

type sliders struct {
	function  reflect.Value
	controls  []widget.Control
	arguments [][]reflect.Value // for each parameter, in the function's own types
	positions int
}

func newSliders(function reflect.Value, params []Parameter) (*sliders, error) {
	if function.Kind() != reflect.Func || function.IsNil() || function.Type().NumOut() == 0 {
		return nil, errors.New("kernel.Sliders takes first a function that returns what to show")
	}
	if function.Type().NumIn() != len(params) || len(params) == 0 {
		return nil, fmt.Errorf("kernel.Sliders takes a kernel.Over for each parameter of its function, which has %d, but got %d", function.Type().NumIn(), len(params))
	}
	s := &sliders{function: function, positions: 1}
	for i, p := range params {
		arguments, err := p.as(function.Type().In(i))
		if err != nil {
			return nil, err
		}
		s.controls, s.arguments = append(s.controls, p.control()), append(s.arguments, arguments)
		s.positions *= len(arguments)
		if s.positions > maxPositions {
			return nil, fmt.Errorf("the sliders have more than the limit of %d combinations, each of which is worked out ahead; give fewer values", maxPositions)
		}
	}
	return s, nil
}

func isNumber(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64 }

// as converts the values as Go would a constant: only to a like type that holds them.
func (p Parameter) as(t reflect.Type) (converted []reflect.Value, err error) {
	if len(p.values) == 0 {
		return nil, fmt.Errorf("the slider %s has no values", p.name)
	}
	for _, v := range p.values {
		areNumbers := isNumber(t) && isNumber(v.Type())
		fits := v.Type().AssignableTo(t) || !areNumbers && v.Kind() == t.Kind() && v.CanConvert(t) ||
			areNumbers && isSameNumber(v, v.Convert(t))
		if !fits {
			return nil, fmt.Errorf("the slider %s has the %v %v, but its function takes a %v there", p.name, v.Type(), v, t)
		}
		converted = append(converted, v.Convert(t))
	}
	return converted, nil
}

// isSameNumber lets a float be rounded, but not an integer.
func isSameNumber(v, converted reflect.Value) bool {
	if converted.CanFloat() {
		return fmt.Sprintf("%.6g", asFloat(v)) == fmt.Sprintf("%.6g", asFloat(converted))
	}
	return asFloat(v) == asFloat(converted)
}

func asFloat(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }

func (p Parameter) control() widget.Control {
	c := widget.Control{Name: p.name, Menu: !isNumber(p.values[0].Type())}
	for _, v := range p.values {
		c.Values = append(c.Values, label(v))
	}
	return c
}

// label is what a control shows for a value. A struct that cannot print itself goes by its Name, if it has one, as a model does.
func label(v reflect.Value) string {
	value := v.Interface()
	_, printsItself := value.(fmt.Stringer)
	if fields := reflect.Indirect(reflect.ValueOf(value)); !printsItself && fields.Kind() == reflect.Struct {
		name, isNamed := fields.Type().FieldByName("Name")
		if text, err := fields.FieldByIndexErr(name.Index); isNamed && err == nil && text.Kind() == reflect.String && text.Len() > 0 {
			return text.String()
		}
	}
	return fmt.Sprint(value)
}

// at calls the function for a position, and returns the outputs that Show would make.
func (s *sliders) at(position int) (outputs []map[string][]byte, err error) {
	arguments, settings := make([]reflect.Value, len(s.controls)), make([]string, len(s.controls))
	for i, c := range slices.Backward(s.controls) {
		k := position % len(c.Values)
		arguments[i], settings[i], position = s.arguments[i][k], c.Name+" = "+c.Values[k], position/len(c.Values)
	}
	combination := strings.Join(settings, ", ")
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case cellError:
			err = cellError{cause.position, fmt.Errorf("with %s: %w", combination, cause.err)}
		default:
			panic(fmt.Sprintf("with %s: %v", combination, cause)) // the trace still has the line of the first panic
		}
	}()
	for _, result := range s.function.Call(arguments) {
		switch {
		case result.Type() != reflect.TypeFor[error]():
			outputs = append(outputs, parts(result.Interface())...)
		case !result.IsNil():
			return nil, fmt.Errorf("with %s: %w", combination, result.Interface().(error))
		}
	}
	return outputs, nil
}

// bundle is one output.
type bundle map[string][]byte

func (b bundle) MIME() map[string][]byte { return b }

func (s *sliders) run() (bundle, error) {
	if notebook() == nil { // only the first can be printed
		s.positions = 1
	}
	pages := make([]string, s.positions)
	var first []map[string][]byte
	var done, size atomic.Int64
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(pages) && failed.Err() == nil; i++ {
		group.Go(func() error {
			outputs, err := s.at(i)
			if i == 0 {
				first = outputs
			}
			pages[i] = strings.ReplaceAll(markup(outputs), widget.Script(), "")
			if size.Add(int64(len(pages[i]))) > maxSliderBytes {
				return fmt.Errorf("the sliders' output passes the limit of %d MiB after %d of %d combinations; give fewer values, or show less", maxSliderBytes>>20, done.Load(), len(pages))
			}
			Progress("working out the sliders", float64(done.Add(1))/float64(len(pages)))
			return err
		})
	}
	err := group.Wait()
	if err != nil {
		return nil, err
	}
	return s.output(first, pages), nil
}

// output gives a viewer that shows no HTML the text and the first image of the first position.
func (s *sliders) output(first []map[string][]byte, pages []string) bundle {
	const remedy = "The controls need scripts: run this cell again, or in Jupyter choose Trust Notebook from the command palette."
	b := bundle{"text/html": []byte(widget.Slider(s.controls, pages, remedy) + widget.Script())}
	text := "Sliders, at"
	for _, c := range s.controls {
		text += fmt.Sprintf(" %s=%s", c.Name, c.Values[0])
	}
	for _, output := range first {
		text += "\n" + strings.TrimSuffix(string(output["text/plain"]), "\n")
		if b["image/png"] == nil && output["image/png"] != nil {
			b["image/png"] = output["image/png"]
		}
	}
	b["text/plain"] = []byte(text)
	return b
}
