package simtest

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"

	"github.com/ulplab/ulplab/internal/golden"
)

const updateHint = "ULPLAB_UPDATE=1 go test"

func updating() bool {
	f := flag.Lookup("update")
	return os.Getenv("ULPLAB_UPDATE") == "1" || f != nil && f.Value.String() == "true"
}

func checkGolden(path string, run golden.Run) error {
	if path == "" {
		return nil
	} else if updating() {
		return golden.Write(path, run)
	}
	file, err := golden.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no golden file %s; %s writes it", path, updateHint)
	} else if err != nil {
		return err
	}
	switch m := file.Compare(run); {
	case m.Differs:
		return &Fault{Platform, int(m.Last), fmt.Sprintf("the run differs from %s, first %s; the simulation has changed, or this machine computes otherwise. If the change is meant, %s rewrites the file", path, m.Where(), updateHint)}
	case m.Uncovered != "":
		return fmt.Errorf("inconclusive: %s matches as far as it can be compared, but %s; %s rewrites it", path, m.Uncovered, updateHint)
	}
	return nil
}
