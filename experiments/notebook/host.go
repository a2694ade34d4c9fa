package notebook

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/keeper"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/kernel/server"
)

// A job's notebook is run by this same executable in another process, so that the launcher has the kernel, its
// builds and its cells as one program. orderVariable gives that process the file with its order.
const orderVariable = "ULPLAB_NOTEBOOK_ORDER"

// The files in an order's spare folder.
const (
	orderFile    = "order"
	answerFile   = "answer"
	executedFile = "notebook.ipynb"
	pageFile     = "notebook.html"
)

// order is what to run.
type order struct {
	Module   server.Source
	Path     string
	Settings []string
	Spare    string // a new folder, for all that is not the cells' own
}

// answer is what came of it.
type answer struct {
	Metrics []experiments.Metric
	Error   string
}

func init() {
	path := os.Getenv(orderVariable)
	if path == "" {
		return
	}
	os.Unsetenv(orderVariable) // a cell may import this package
	o, err := load[order](path)
	if err == nil {
		err = save(filepath.Join(o.Spare, answerFile), o.run(context.Background()))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

func (o order) run(ctx context.Context) (a answer) {
	b := server.Batch{In: o.Path, Settings: o.Settings, Out: filepath.Join(o.Spare, executedFile), HTML: filepath.Join(o.Spare, pageFile)}
	b.Metric = func(name string, value float64) {
		a.Metrics = append(a.Metrics, experiments.Metric{Name: name, Value: value, Tick: math.IsInf(value, 1)})
	}
	b.TickMetric = func(name string, tick float64) {
		a.Metrics = append(a.Metrics, experiments.Metric{Name: name, Value: tick, Tick: true})
	}
	if err := b.Run(ctx, o.Module); err != nil {
		a.Error = err.Error()
	}
	return a
}

// command writes the order down, and returns the command that carries it out.
func (o order) command() (launch.Command, error) {
	self, err := keeper.Self()
	path := filepath.Join(o.Spare, orderFile)
	c := launch.Command{Line: []string{self}, Env: append(os.Environ(), orderVariable+"="+path)}
	return c, cmp.Or(err, os.Mkdir(o.Spare, 0o777), save(path, o))
}

// answer returns the notebook's failure as its error.
func (o order) answer(end launch.Ending) (answer, error) {
	if end.Err != nil {
		return answer{}, fmt.Errorf("the notebook's kernel ended with %v: %s", end.Err, strings.Join(end.LastLines, " | "))
	}
	a, err := load[answer](filepath.Join(o.Spare, answerFile))
	if err == nil && a.Error != "" {
		err = errors.New(a.Error)
	}
	return a, err
}

// keepOutputs copies the executed notebook and its page, if it came so far.
func (o order) keepOutputs(dir string) error {
	for _, name := range []string{executedFile, pageFile} {
		text, err := os.ReadFile(filepath.Join(o.Spare, name))
		if err == nil {
			err = outdir.WriteFile(filepath.Join(dir, name), text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func save[M order | answer](path string, message M) error {
	return outdir.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(message) })
}

func load[M order | answer](path string) (message M, err error) {
	f, err := os.Open(path)
	if err != nil {
		return message, err
	}
	defer f.Close()
	err = gob.NewDecoder(f).Decode(&message)
	return message, err
}
