// Package grid reads the values of a sweep's parameters: lists and ranges.
package grid

import (
	"errors"
	"fmt"
	"strings"
)

// MaxJobs is the size of the largest grid.
const MaxJobs = 200_000

// Axis is a parameter and the values that it takes.
type Axis struct {
	Name   string
	Values []string
	Where  string // starts each error, as "file:line: " does; optional
}

// Errorf returns an error about the axis.
func (a Axis) Errorf(format string, args ...any) error {
	return errors.New(a.Where + fmt.Sprintf(format, args...))
}

// Parse reads axes that are each written as key=values.
func Parse(axes ...string) ([]Axis, error) {
	var grid []Axis
	for _, text := range axes {
		name, values, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not key=values", text)
		}
		a := Axis{Name: strings.TrimSpace(name)}
		if err := a.AddList(values); err != nil {
			return nil, err
		}
		grid = append(grid, a)
	}
	return grid, nil
}

// AddList appends values as [Parse] reads them.
func (a *Axis) AddList(list string) error {
	for item := range strings.SplitSeq(strings.ReplaceAll(list, `\,`, "\x00"), ",") {
		if err := a.Add(strings.ReplaceAll(item, "\x00", ",")); err != nil {
			return err
		}
	}
	return nil
}
