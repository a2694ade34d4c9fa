package sweep

import (
	"io/fs"
	"os"
	"reflect"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/codehash"
)

// codeOf returns what identifies the code of an experiment's jobs: a hash of the parts of
// ulplab that they compute with, a space, and the experiment's own version.
func codeOf(e experiments.Experiment, source fs.FS) (string, error) {
	if e.Standalone {
		return e.Name + " " + e.Version, nil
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
	if e.Version == experiments.BuiltIn && job.IsValid() {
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
	if e.Version != "" || e.Fingerprint == nil {
		return e.Version, nil
	}
	return e.Fingerprint()
}
