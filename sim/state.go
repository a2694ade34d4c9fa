package sim

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// These names belong to runs, experiments and traces, so a model cannot have them.
var (
	reservedForParams = strings.Fields(`model seed replicate repeat repeats ticks workers sum arith schedule-seed
		inject-ulps inject-body inject-field inject-tick portable threshold fields state-every`)
	reservedForColumns = []string{"tick", "entity"}
)

var (
	validName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	wordBreak = regexp.MustCompile(`([\p{Ll}\pN])(\p{Lu})`)
)

// readState finds the columns and parameters in a model's Defaults.
func (d *Description) readState(defaults reflect.Value) error {
	if defaults.Kind() != reflect.Struct {
		return errors.New("its state must be a struct, and not a pointer to one")
	}
	if !validName.MatchString(d.Noun) || slices.Contains(reservedForParams, d.SizeName()) {
		return fmt.Errorf("%q cannot be its Noun, whose plural must be one word that is free to name a parameter", d.Noun)
	}
	err := d.readFields(defaults, nil)
	if err == nil && len(d.Fields) == 0 {
		return errors.New("its state has no column; a column is an exported slice, such as X []float64")
	}
	return err
}

// readFields reads the struct that lies at the given index within the state.
func (d *Description) readFields(defaults reflect.Value, index []int) error {
	for i := range defaults.NumField() {
		field, value := defaults.Type().Field(i), defaults.Field(i)
		field.Index = append(slices.Clone(index), i)
		var err error
		switch {
		case field.Tag.Get("sim") == "-":
			err = checkUnshared(field.Name, value)
		case field.Anonymous && value.Kind() == reflect.Struct:
			err = d.readFields(value, field.Index)
		case !field.IsExported():
			err = checkUnshared(field.Name, value)
		case value.Kind() == reflect.Slice:
			err = d.addColumn(field, value)
		default:
			err = d.addParameter(field, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkUnshared refuses a default that refers to memory, since a run gets only a shallow copy.
func checkUnshared(name string, value reflect.Value) (err error) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Interface:
		if !value.IsNil() {
			return fmt.Errorf("%s is set in Defaults, where all runs would share what it refers to; set it in Init", name)
		}
	case reflect.Struct:
		for field, part := range value.Fields() {
			err = cmp.Or(err, checkUnshared(name+"."+field.Name, part))
		}
	}
	return err
}

func (d *Description) addColumn(field reflect.StructField, value reflect.Value) error {
	column := data.Field{Name: outerName(field, "_"), Type: data.Type(field.Type.Elem().Kind().String())}
	taken := slices.ContainsFunc(d.Fields, func(f data.Field) bool { return f.Name == column.Name })
	switch {
	case column.Type.Size() == 0:
		return fmt.Errorf("%s is a %v, but a column holds float32, float64 or integers of a fixed size, such as int64; %s",
			field.Name, field.Type, howToHide)
	case !value.IsNil():
		return checkUnshared(field.Name, value)
	case taken || slices.Contains(reservedForColumns, column.Name) || !validName.MatchString(column.Name):
		return badName(field, column.Name)
	}
	d.Fields, d.columnIndexes = append(d.Fields, column), append(d.columnIndexes, field.Index)
	return nil
}

func (d *Description) addParameter(field reflect.StructField, value reflect.Value) error {
	p, err := newParameter(field, value)
	if err != nil {
		return err
	}
	taken := p.Name == d.SizeName() || d.parameter(p.Name) != nil
	if taken || slices.Contains(reservedForParams, p.Name) || !validName.MatchString(p.Name) {
		return badName(field, p.Name)
	}
	if p.Name == timeStepName {
		err = d.shareTimeStep(&p, value)
	}
	if err != nil {
		return err
	}
	_, err = p.Parse(p.Default)
	if err != nil {
		return fmt.Errorf("its Defaults are out of range: %v", err)
	}
	d.Params = append(d.Params, p)
	return nil
}

const timeStepName = "dt"

// shareTimeStep makes the parameter dt and the model's Dt one value.
func (d *Description) shareTimeStep(p *Parameter, value reflect.Value) error {
	if !value.CanFloat() {
		return fmt.Errorf("its parameter dt is the time step, so it must be a float, not a %v", value.Type())
	}
	p.Help, p.lo = cmp.Or(p.Help, "the time step"), max(p.lo, 0)
	declared := strconv.FormatFloat(d.Dt, 'g', -1, value.Type().Bits())
	switch {
	case value.IsZero():
		p.Default = declared
	case d.Dt != 0 && p.Default != declared:
		return fmt.Errorf("its Dt is %s, but that of its Defaults is %s; give only one", declared, p.Default)
	}
	d.Dt, _ = strconv.ParseFloat(p.Default, 64) // it was just formatted
	return nil
}

// parameter returns the parameter with a given name, or nil.
func (d *Description) parameter(name string) *Parameter {
	i := slices.IndexFunc(d.Params, func(p Parameter) bool { return p.Name == name })
	if i < 0 {
		return nil
	}
	return &d.Params[i]
}

// outerName returns what a field is called outside Go: in lower case, with a
// separator between its words.
func outerName(field reflect.StructField, separator string) string {
	return cmp.Or(field.Tag.Get("sim"), strings.ToLower(wordBreak.ReplaceAllString(field.Name, "${1}"+separator+"${2}")))
}

const howToHide = "to leave it out, unexport it or tag it `sim:\"-\"`"

func badName(field reflect.StructField, name string) error {
	return fmt.Errorf("%s cannot be called %q, which is taken or is not one word; rename it, or tag it `sim:\"NAME\"`", field.Name, name)
}
