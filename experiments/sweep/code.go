package sweep

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/internal/codehash"
	"github.com/ulplab/ulplab/experiments/program"
)

// codeOf returns what identifies the code of an experiment's jobs: a hash of the parts of
// ulplab that they compute with, a space, and the experiment's own version.
func codeOf(e experiments.Experiment, source fs.FS) (string, error) {
	outside, isProgram := e.New().(programJob)
	if isProgram {
		return program.Name + " " + programVersion(outside.Definition()), nil
	}
	library, err := libraryHash(e, source)
	if err != nil || e.Version != "" {
		return library + " " + e.Version, err
	}
	version, err := codehash.Running()
	if err != nil {
		return "", err
	}
	own, err := ownVersion(e)
	return library + " " + version + "-" + own, err
}

// libraryHash goes by the running program where ulplab's source is not at hand.
func libraryHash(e experiments.Experiment, source fs.FS) (hash string, err error) {
	if source == nil {
		source = os.DirFS(codehash.SourceDir())
	}
	job := reflect.Indirect(reflect.ValueOf(e.New()))
	if e.Version == catalog.BuiltIn && job.IsValid() {
		hash, err = codehash.BuiltIn(source, job.Type().PkgPath())
	} else {
		hash, err = codehash.Library(source)
	}
	if err != nil {
		return codehash.Executable()
	}
	return hash, nil
}

// ownVersion tells apart the experiments of one name that one program can run.
func ownVersion(e experiments.Experiment) (string, error) {
	job, hasOwn := e.New().(experiments.Versioner)
	if e.Version != "" || !hasOwn {
		return e.Version, nil
	}
	return job.Version()
}

// programVersion leaves out what does not decide a result, and the files, which each job records.
func programVersion(p program.Program) string {
	deciding := program.Program{Command: p.Command, Dt: p.Dt, Diff: p.Diff}
	text, _ := json.Marshal(deciding) // its numbers were checked to be finite
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
