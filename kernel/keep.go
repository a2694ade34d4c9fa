package kernel

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/kernel/internal/deepcopy"
)

// Keep calls compute, and stores what it returns under a name, in place of any earlier value. Later
// cells read that with [Kept], until the kernel is restarted. As with a variable in a Python notebook, the value changes
// only when the cell that stores it runs again.
//
// Any keys are part of the name, so that one name can hold a value for each model or seed:
//
//	kernel.Keep("pair", func() *twin.Result { … }, model)
//
// A value is stored with its unexported fields. One that holds a function, a channel, or more than a number or a
// string in an interface cannot be, and Kept then says so.
func Keep[T any](name string, compute func() T, keys ...any) T {
	value := compute()
	s := stored{Type: reflect.TypeFor[T]().String(), Layout: deepcopy.Layout[T]()}
	var unfit error
	if s.Value, unfit = deepcopy.Encode(value); unfit != nil {
		s.Value, s.Unfit = nil, unfit.Error()
	}
	fail(s.save(placeOf(name, keys)))
	return value
}

// Kept returns the value that [Keep] last stored under a name and some keys. It ends the cell if there is none of this type.
func Kept[T any](name string, keys ...any) T {
	s, err := load(placeOf(name, keys))
	switch wanted := reflect.TypeFor[T]().String(); {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("nothing is kept as %q with these keys; run the cell that keeps it first", name)
	case err != nil:
	case s.Unfit != "":
		err = fmt.Errorf("%q could not be kept, since %s", name, s.Unfit)
	case s.Type != wanted:
		err = fmt.Errorf("%q is kept as a %s, and not as a %s", name, s.Type, wanted)
	case s.Layout != deepcopy.Layout[T]():
		err = fmt.Errorf("the type of %q has changed since it was kept; run the cell that keeps it again", name)
	}
	fail(err)
	return deepcopy.Decode[T](s.Value)
}

// stored is a kept value.
type stored struct {
	Type, Layout string
	Value        []byte
	Unfit        string // why there is no value, or ""
}

// outsideNotebook holds the values of a program that is no cell, by place.
var outsideNotebook sync.Map

// placeOf returns a file beside the cell's program, which either kernel removes when it ends.
func placeOf(name string, keys []any) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", name)
	for _, key := range keys {
		fmt.Fprintf(hash, " %q", deepcopy.Key(key))
	}
	program, _ := os.Executable() // without it the place is in the working folder
	return filepath.Join(filepath.Dir(program), "_kept", fmt.Sprintf("%.16x", hash.Sum(nil)))
}

func (s stored) save(place string) error {
	if notebook() == nil {
		outsideNotebook.Store(place, s)
		return nil
	}
	return outdir.Write(place, func(w io.Writer) error { return gob.NewEncoder(w).Encode(s) })
}

func load(place string) (s stored, err error) {
	if own, isThere := outsideNotebook.Load(place); isThere {
		return own.(stored), nil
	}
	text, err := os.ReadFile(place)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(text)).Decode(&s)
	}
	return s, err
}
