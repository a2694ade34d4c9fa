package sweep

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ulplab/ulplab/experiments"
)

// codeHash identifies the code that computes results, whatever it was built
// for. Without a given source it uses the one that this program was built from,
// which a notebook cell always has, and failing that the program itself.
func codeHash(source fs.FS) (string, error) {
	if _, file, _, _ := runtime.Caller(0); source == nil {
		source = os.DirFS(filepath.Join(filepath.Dir(file), "..", ".."))
	}
	hash := sha256.New()
	for _, top := range []string{"sim", "data", "analysis", "experiments"} {
		err := fs.WalkDir(source, top, func(name string, e fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if ext := path.Ext(name); ext != ".go" && ext != ".s" && ext != ".h" || strings.HasSuffix(name, "_test.go") {
				return nil
			}
			text, err := fs.ReadFile(source, name)
			fmt.Fprintf(hash, "%q %d\n%s", name, len(text), text)
			return err
		})
		if err != nil {
			return programHash()
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// versionOf returns an experiment's Version. One that works out its own gets that with a
// hash of this program, which holds its code.
func versionOf(e experiments.Experiment) (string, error) {
	if e.Version != "" {
		return e.Version, nil
	}
	job, ok := e.New().(experiments.Versioner)
	if !ok {
		return "", fmt.Errorf("the experiment %s has no Version, which a sweep needs to know when its old results are out of date", e.Name)
	}
	own, err := job.Version()
	if err != nil {
		return "", err
	}
	program, err := programHash()
	return program + "-" + own, err
}

func programHash() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	return fmt.Sprintf("%.8x", sha256.Sum256(program)), err
}
