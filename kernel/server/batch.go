package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/kernel/internal/cell"
	"github.com/ulplab/ulplab/kernel/internal/ipynb"
	"github.com/ulplab/ulplab/kernel/internal/wire"
)

// The cell tags of papermill and nbclient.
const (
	parametersTag = "parameters"
	injectedTag   = "injected-parameters"
	skipTag       = "skip-execution"
	mayFailTag    = "raises-exception"
)

// Batch is one run of a notebook on the embedded engine. Only In is required.
type Batch struct {
	In       string
	Settings []string // parameters, each name=value
	Out      string   // the executed notebook
	HTML     string
	HideCode bool
	Dir      string        // where cells run; the default is the working folder
	Timeout  time.Duration // for each cell
	Echo     io.Writer     // gets the text of the outputs
	Progress func(stage string, done float64)
	Metric   func(name string, value float64) // gets each kernel.Metric
	// TickMetric gets each kernel.TickMetric, with +Inf if the event never happened.
	TickMetric func(name string, tick float64)
}

// CellError says which cell failed. The notebook up to it has been written.
type CellError struct {
	Notebook  string
	Cell      int // counting the code cells that ran, from 1
	Traceback []string
}

func (e *CellError) Error() string {
	return fmt.Sprintf("%s: cell[%d] failed: %s", e.Notebook, e.Cell, e.Traceback[0])
}

// Run executes the notebook. Everything that can be checked beforehand is.
func (b Batch) Run(ctx context.Context, source Source) error {
	n, err := readGo(b.In)
	if err != nil {
		return err
	}
	if err := b.checkOutputs(); err != nil {
		return err
	}
	engine, err := cell.New(source.Dir, b.Dir)
	if err != nil {
		return err
	}
	defer engine.Close()
	n.ClearOutputs()
	if err := b.inject(ctx, engine, n, false); err != nil {
		return err
	}
	err = b.execute(ctx, engine, n)
	if b.HTML != "" && (ctx.Err() == nil || !outdir.Exists(b.HTML)) {
		page := ipynb.Page{Title: strings.TrimSuffix(filepath.Base(b.In), ".ipynb"), Dir: filepath.Dir(b.In), HideCode: b.HideCode}
		err = cmp.Or(outdir.WriteFile(b.HTML, n.HTML(page)), err)
	}
	return err
}

func readGo(path string) (*ipynb.Notebook, error) {
	n, err := ipynb.Read(path)
	if err != nil {
		return nil, err
	}
	if language := n.Language(); language != "" && language != "go" && language != "golang" {
		return nil, fmt.Errorf("%s is a notebook in %s, and ulplab runs only Go", path, language)
	}
	return n, nil
}

// Check runs nothing. It checks the settings, in which a name may come with many
// values, and returns a hash of the code that the notebook would run.
func (b Batch) Check(ctx context.Context, source Source) (version string, err error) {
	n, err := readGo(b.In)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, c := range n.Cells {
		if runs(c) {
			fmt.Fprintf(hash, "%q", c.Source)
		}
	}
	engine, err := cell.New(source.Dir, b.Dir)
	if err != nil {
		return "", err
	}
	defer engine.Close()
	return fmt.Sprintf("%.8x", hash.Sum(nil)), b.inject(ctx, engine, n, true)
}

func (b Batch) checkOutputs() error {
	if b.Out != "" && b.HTML != "" && outdir.Same(b.Out, b.HTML) {
		return fmt.Errorf("the notebook and its page cannot both be written to %s", b.Out)
	}
	if info, err := os.Stat(b.Out); err == nil && info.Size() > 0 {
		if _, err := ipynb.Read(b.Out); err != nil {
			return fmt.Errorf("%s is not a notebook, so it will not be replaced", b.Out)
		}
	}
	return outdir.CheckOverwrite(b.HTML)
}

func runs(c *ipynb.Cell) bool {
	return c.Type == ipynb.Code && strings.TrimSpace(string(c.Source)) != "" && !c.Tagged(skipTag)
}

// inject puts a cell with the settings after the parameters cell, in place of
// any that an earlier run put there.
func (b Batch) inject(ctx context.Context, engine *cell.Engine, n *ipynb.Notebook, repeats bool) error {
	if len(b.Settings) == 0 {
		return nil
	}
	var settings []cell.Setting
	for _, s := range b.Settings {
		name, value, ok := strings.Cut(s, "=")
		if !ok {
			return fmt.Errorf("the parameter %q is not name=value", s)
		}
		if !repeats && slices.ContainsFunc(settings, func(s cell.Setting) bool { return s.Name == name }) {
			return fmt.Errorf("the parameter %s is given twice", name)
		}
		settings = append(settings, cell.Setting{Name: name, Value: value})
	}
	n.Cells = slices.DeleteFunc(n.Cells, func(c *ipynb.Cell) bool { return c.Tagged(injectedTag) })
	at := slices.IndexFunc(n.Cells, func(c *ipynb.Cell) bool { return runs(c) && c.Tagged(parametersTag) })
	if at < 0 {
		return fmt.Errorf("%s takes no parameters: no code cell in it has the tag %q", b.In, parametersTag)
	}
	var cells []string
	for _, c := range n.Cells[:at+1] {
		if runs(c) {
			cells = append(cells, string(c.Source))
		}
	}
	source, err := engine.Inject(ctx, cells, settings)
	if err != nil {
		return fmt.Errorf("%s: %w", b.In, err)
	}
	n.Cells = slices.Insert(n.Cells, at+1, &ipynb.Cell{
		Type: ipynb.Code, ID: injectedTag, Source: ipynb.Text(source),
		Metadata: ipynb.Metadata{"tags": json.RawMessage(`["` + injectedTag + `"]`)},
	})
	return nil
}

// execute saves the notebook after each cell, so that even a kill loses little. But an earlier
// file is replaced only by a run that comes to its end, or to a cell that fails.
func (b Batch) execute(ctx context.Context, engine *cell.Engine, n *ipynb.Notebook) error {
	earlier, err := os.Stat(b.Out)
	isNew := err != nil || earlier.Size() == 0
	save := func(hasEnded bool) error {
		if b.Out == "" || !isNew && !hasEnded {
			return nil
		}
		return n.Write(b.Out)
	}
	cells := slices.DeleteFunc(slices.Clone(n.Cells), func(c *ipynb.Cell) bool { return !runs(c) })
	for i, c := range cells {
		err = save(false)
		if err != nil {
			return err
		}
		if b.Progress != nil {
			b.Progress(fmt.Sprintf("cell %d of %d", i+1, len(cells)), float64(i)/float64(len(cells)))
		}
		failure, stopped := b.executeCell(ctx, engine, n, c, i+1)
		if failure == nil {
			continue
		}
		c.Fail(failure)
		if stopped || !c.Tagged(mayFailTag) {
			return cmp.Or(save(ctx.Err() == nil), error(&CellError{b.In, i + 1, failure.Traceback()}))
		}
	}
	return save(true)
}

func (b Batch) executeCell(ctx context.Context, engine *cell.Engine, n *ipynb.Notebook, c *ipynb.Cell, count int) (_ *cell.Failure, stopped bool) {
	if b.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, b.Timeout, fmt.Errorf("the cell took longer than %v", b.Timeout))
		defer cancel()
	}
	c.Count = json.RawMessage(strconv.Itoa(count))
	failure := engine.Execute(ctx, count, string(c.Source), func(o cell.Output) {
		passMetric(ipynb.Content(o.Data, string(wire.MetricType)), b.Metric)
		passMetric(ipynb.Content(o.Data, string(wire.TickMetricType)), b.TickMetric)
		n.Add(c, o)
		if b.Echo != nil && o.Stream != "" {
			io.WriteString(b.Echo, o.Text)
		} else if text := ipynb.Content(o.Data, "text/plain"); b.Echo != nil && o.DisplayID == "" && text != "" {
			fmt.Fprintln(b.Echo, strings.TrimSuffix(text, "\n"))
		}
	})
	return failure, ctx.Err() != nil
}

// passMetric calls take, which may be nil, if text is "name = value".
func passMetric(text string, take func(name string, value float64)) {
	const between = " = "
	at := strings.LastIndex(text, between)
	if at < 0 || take == nil {
		return
	}
	value, err := strconv.ParseFloat(text[at+len(between):], 64)
	if err == nil {
		take(text[:at], value)
	}
}
