//go:build unix

package kernel

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/ulplab/ulplab/kernel/internal/wire"
)

// inNotebook plays the kernel's part over real pipes while cell runs, and returns the outputs.
func inNotebook(t *testing.T, cell func()) (outputs []wire.Display) {
	out, back := filepath.Join(t.TempDir(), "out"), filepath.Join(t.TempDir(), "back")
	var pipes []*os.File
	for _, path := range []string{out, back} {
		syscall.Mkfifo(path, 0o600)
		pipe, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		pipes = append(pipes, pipe)
	}
	t.Setenv(wire.PipeVariable, out)
	t.Setenv(wire.PipeBackVariable, back)
	t.Setenv(ownerVariable, "")
	outside := notebook
	notebook = sync.OnceValue(connect)
	defer func() { notebook = outside }()
	notebook()

	var kernel sync.WaitGroup
	kernel.Go(func() {
		in, answers := gob.NewDecoder(pipes[0]), gob.NewEncoder(pipes[1])
		for {
			var d wire.Display
			if in.Decode(&d) != nil {
				return
			}
			if d.Data[wire.CommType] != nil {
				answers.Encode(wire.CommValue{Address: wire.AckAddress})
			} else {
				outputs = append(outputs, d)
			}
		}
	})
	cell()
	pipes[0].Close()
	kernel.Wait()
	pipes[1].Close()
	return outputs
}

func TestEachCallReachesTheNotebookBeforeItReturns(t *testing.T) {
	outputs := inNotebook(t, func() {
		Progress("<half>", 0.5)
		Show(bundle{"image/png": {0xFF}, "text/plain": []byte("a chart")})
		Metric("rate", 1.5)
		TickMetric("split", 7, true)
		TickMetric("end", 7, false)
		if connect() != nil {
			t.Error("a program that the cell starts would write to the same pipe")
		}
	})
	var got []string
	for _, d := range outputs {
		got = append(got, fmt.Sprint(d.Data))
	}
	want := []string{
		`map[text/html:<progress max="1" value="0.500"></progress> 50% &lt;half&gt; text/plain:50% <half>]`,
		"map[text/html: text/plain:]",
		"map[image/png:[255] text/plain:a chart]",
		"map[application/x-ulplab-metric:rate = 1.5 text/plain:rate = 1.5]",
		"map[application/x-ulplab-tick-metric:split = 7 text/plain:split = 7]",
		"map[application/x-ulplab-tick-metric:end = +Inf text/plain:end = never]",
	}
	if !slices.Equal(got, want) || outputs[0].DisplayID == "" || outputs[1].DisplayID != outputs[0].DisplayID {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestSlidersHoldEveryCombinationInOrder(t *testing.T) {
	outputs := inNotebook(t, func() {
		Sliders(func(x float32, name string) (string, error) { return fmt.Sprintf("@%s%v", name, x), nil }, Over("x", 1, 2), Over("name", "a", "b"))
	})
	last := outputs[len(outputs)-1].Data
	pages := slices.Compact(regexp.MustCompile(`@[ab]\d`).FindAllString(fmt.Sprint(last["text/html"]), -1))
	if strings.Join(pages, "") != "@a1@b1@a2@b2" || last["text/plain"] != "Sliders, at x=1 name=a\n@a1" {
		t.Errorf("got %v and %q", pages, last["text/plain"])
	}
}

func TestSlidersRefuseWhatDoesNotFitTheirFunction(t *testing.T) {
	identity := reflect.ValueOf(func(n uint8) uint8 { return n })
	for want, params := range map[string][]Parameter{
		"has 1, but got 0": nil, "no values": {Over[int]("n")}, "float64 1.5": {Over("n", 1.5)}, "int 256": {Over("n", 256)},
		"limit of 400": {Over("n", make([]uint8, 401)...)},
	} {
		_, err := newSliders(identity, params)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// With GoNB's own client in the program no answer comes, so the output is sent twice, as one.
func TestWithoutAnswersAnOutputIsPushedThroughThePipe(t *testing.T) {
	var pipe bytes.Buffer
	c := &client{out: gob.NewEncoder(&pipe)}
	c.display("", bundle{"text/plain": []byte("done")})
	var first, second wire.Display
	in := gob.NewDecoder(&pipe)
	err := errors.Join(in.Decode(&first), in.Decode(&second))
	const largestPipe = 1 << 20 // Linux's default pipe-max-size
	if err != nil || first.DisplayID == "" || second.DisplayID != first.DisplayID || second.Data["text/plain"] != "done" || len(second.Padding) <= largestPipe {
		t.Errorf("got %v, then %v with %d bytes more: %v", first, second.Data, len(second.Padding), err)
	}
}

func TestAFailingPositionIsNamed(t *testing.T) {
	failing := func(n int) (*bundle, error) { return nil, map[int]error{2: io.ErrUnexpectedEOF}[n] }
	s, err := newSliders(reflect.ValueOf(failing), []Parameter{Over("n", 1, 2)})
	inNotebook(t, func() { _, err = s.run() })
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "with n = 2: ") {
		t.Error(err)
	}
}
