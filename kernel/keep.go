package kernel

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"

	"github.com/ulplab/ulplab/internal/codehash"
	"github.com/ulplab/ulplab/internal/deepcopy"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Keep returns what compute returns, and keeps it under a name for later cells, until the
// kernel is restarted. It is computed again for other params, and after a change to compute
// or to any declaration that it uses. Give as params the local variables that it uses:
//
//	func pair(model sim.Model) *twin.Result {
//		return kernel.Keep("pair", func() *twin.Result { … }, model)
//	}
//
// Where a kept value could be stale, or cannot be stored, Keep computes it each time and says
// why. It does not see the files that compute reads. Outside a notebook it only computes.
func Keep[T any](name string, compute func() T, params ...any) T {
	if notebook() == nil {
		return compute()
	}
	_, file, line, _ := runtime.Caller(1)
	place, err := placeOf(name, reflect.TypeFor[T](), params, file, line)
	if err != nil {
		warnNotKept(name, err)
		return compute()
	}
	stored, _ := os.ReadFile(place.path) // it may not be there yet
	encoded, isCurrent := bytes.CutPrefix(stored, place.version)
	if isCurrent {
		return deepcopy.Decode[T](encoded)
	}
	value := compute()
	encoded, err = deepcopy.Encode(value)
	if err == nil {
		err = outdir.WriteFile(place.path, append(place.version, encoded...))
	}
	if err != nil {
		warnNotKept(name, err)
	}
	return value
}

// place is the file of a kept value. It starts with the version of the code that computed it.
type place struct {
	path    string
	version []byte
}

// placeOf returns a file beside the cell's program, which either kernel removes when it ends.
func placeOf(name string, t reflect.Type, params []any, file string, line int) (place, error) {
	cell, err := codehash.RunningCell()
	if err != nil {
		return place{}, err
	}
	var types []reflect.Type
	for _, param := range params {
		types = append(types, reflect.TypeOf(param))
	}
	version, err := cell.KeepCall(file, line, types...)
	if err != nil {
		return place{}, err
	}
	key := sha256.New()
	fmt.Fprintf(key, "%q %v", name, t)
	for i, param := range params {
		var encoded []byte
		if param != nil {
			encoded, err = deepcopy.EncodeValue(reflect.ValueOf(param))
		}
		if err != nil {
			return place{}, fmt.Errorf("its parameter %d cannot be compared, since %w", i+1, err)
		}
		fmt.Fprintf(key, "%T %d %s", param, len(encoded), encoded)
	}
	program, err := os.Executable()
	return place{filepath.Join(filepath.Dir(program), "_kept", fmt.Sprintf("%.16x", key.Sum(nil))), []byte(version)}, err
}

var warned sync.Map

func warnNotKept(name string, reason error) {
	text := fmt.Sprintf("kernel.Keep: %q is computed each time: %v\n", name, reason)
	_, again := warned.LoadOrStore(text, true)
	if !again {
		fmt.Fprint(os.Stderr, text)
	}
}
