package trace

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/outdir"
)

type tb interface {
	Helper()
	Fatal(...any)
}

func must(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// describe spells out everything in a frame, with values as bits.
func describe(f *data.Frame) string {
	var s strings.Builder
	fmt.Fprintf(&s, "%d %v %v:", f.Tick, f.Checksum, f.Hashes())
	for row := range f.Len() {
		fmt.Fprintf(&s, " %d", f.Entity(row))
		for _, c := range f.Columns {
			fmt.Fprintf(&s, ",%v=%s", c.Field, c.At(row).Hex())
		}
	}
	return s.String()
}

func readAll(t *testing.T, dir string) (frames []string, info data.Info, err error) {
	r, err := Open(t.Context(), dir)
	if err != nil {
		return nil, info, err
	}
	defer r.Close()
	for {
		f, err := r.Next()
		if err == io.EOF {
			return frames, r.Info(), nil
		} else if err != nil {
			return frames, r.Info(), err
		}
		frames = append(frames, describe(f))
	}
}

func sample(tick int64) data.Frame {
	return data.Frame{Tick: tick, Checksum: data.NewDigest(uint64(tick) * 77), Entities: []int64{-4, 9 + tick}, Columns: []data.Column{
		data.NewColumn("x", []float32{float32(tick), math.Float32frombits(0x7F800001)}),
		data.NewColumn("hp", []int16{100, int16(-tick)}),
	}}
}

var sampleOptions = Options{Params: data.Params{{Name: "level", Value: `e1"m1`}, {Name: "n", Value: "2"}}, TickSeconds: 0.25, BatchTicks: 2}

// record returns the frames that it was given, and the first error.
func record(dir string, o Options, ticks int64) (frames []string, err error) {
	r, err := Create(dir, o)
	if err != nil {
		return nil, err
	}
	for tick := range ticks {
		f := sample(tick)
		frames = append(frames, describe(&f))
		r.Record(f) // Close repeats any error
	}
	return frames, r.Close()
}

func TestAnyRunComesBackBitForBit(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	check := func(rt *rapid.T) {
		o := Options{
			NoState: rapid.IntRange(0, 4).Draw(rt, "keep") == 0, StateEvery: rapid.Int64Range(0, 3).Draw(rt, "every"),
			BatchTicks: rapid.IntRange(0, 4).Draw(rt, "batch"), Narrow: rapid.Bool().Draw(rt, "narrow"),
		}
		types := rapid.SliceOfN(rapid.SampledFrom([]data.Type{
			data.Float32, data.Float64, data.Int8, data.Int16, data.Int32, data.Int64, data.Uint8, data.Uint16, data.Uint32, data.Uint64,
		}), 1, 4).Draw(rt, "types")
		r, err := Create(dir, o)
		must(rt, err)
		defer r.Abort()
		var want []string
		tick := int64(-1)
		for range rapid.IntRange(1, 8).Draw(rt, "ticks") {
			tick += rapid.Int64Range(1, 3).Draw(rt, "gap")
			f := data.Frame{Tick: tick, Entities: rapid.SliceOfNDistinct(rapid.Int64Range(-2, 9), 0, 6, rapid.ID).Draw(rt, "entities")}
			for i, typ := range types {
				size := typ.Size() * len(f.Entities)
				raw := rapid.SliceOfN(rapid.Byte(), size, size).Draw(rt, "bits")
				f.Columns = append(f.Columns, data.RawColumn(data.Field{Name: fmt.Sprint("é", i), Type: typ}, raw))
			}
			must(rt, r.Record(f))
			must(rt, f.Conform(f.Fields(), nil))
			if o.NoState || tick%max(o.StateEvery, 1) != 0 {
				f = data.Frame{Tick: tick, Stored: f.Hashes()}
			}
			want = append(want, describe(&f))
		}
		must(rt, r.Close())
		got, info, err := readAll(t, dir)
		must(rt, err)
		if !slices.Equal(got, want) || info.Incomplete || outdir.Exists(filepath.Join(dir, stateFile)) == o.NoState {
			rt.Fatalf("got %q and %+v, want %q", got, info, want)
		}
	}
	must(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, check)
}

// spoil calls check with each file of a small trace in turn changed by edit.
func spoil(t *testing.T, o Options, complete bool, edit func(whole []byte, at int) []byte, check func(where string, got, want []string, info data.Info, err error)) {
	dir := t.TempDir()
	want, err := record(dir, o, 4)
	must(t, err)
	if !complete {
		must(t, os.Remove(filepath.Join(dir, manifestFile)))
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.arrow"))
	for _, path := range paths {
		whole, err := os.ReadFile(path)
		must(t, err)
		for at := range whole {
			must(t, os.Remove(path)) // faster than truncating, which can wait for the disk
			must(t, os.WriteFile(path, edit(whole, at), 0o666))
			got, info, err := readAll(t, dir)
			check(fmt.Sprintf("%s at byte %d", filepath.Base(path), at), got, want, info, err)
		}
		must(t, os.WriteFile(path, whole, 0o666))
	}
}

func cut(whole []byte, at int) []byte { return whole[:at] }

func flip(mask byte) func([]byte, int) []byte {
	return func(whole []byte, at int) []byte {
		changed := slices.Clone(whole)
		changed[at] ^= mask
		return changed
	}
}

// truthful reports whether got is a start of want, allowing for lost state.
func truthful(got, want []string) bool {
	return len(got) <= len(want) && slices.EqualFunc(got, want[:len(got)], func(g, w string) bool {
		return g == w || strings.HasSuffix(g, ":") && strings.HasPrefix(w, g)
	})
}

func TestAnyDamageToACompleteTraceIsAnError(t *testing.T) {
	for _, edit := range []func([]byte, int) []byte{cut, flip(1)} {
		spoil(t, sampleOptions, true, edit, func(where string, got, _ []string, _ data.Info, err error) {
			if !errors.Is(err, ErrDamaged) || len(got) > 0 {
				t.Fatalf("%s: %d frames, and the error %v", where, len(got), err)
			}
		})
	}
}

func TestAKillAtAnyByteLeavesWholeTicks(t *testing.T) {
	counts := map[int]bool{}
	spoil(t, sampleOptions, false, cut, func(where string, got, want []string, info data.Info, err error) {
		if err != nil || !truthful(got, want) || !info.Incomplete || !strings.Contains(info.Notes[0], "incomplete") {
			t.Fatalf("%s: got %q, %+v, %v", where, got, info, err)
		}
		firstLost := slices.IndexFunc(got, func(frame string) bool { return strings.HasSuffix(frame, ":") })
		isNoted := slices.Contains(info.Notes, fmt.Sprintf("From tick %d on only its hashes were recovered.", firstLost))
		if isNoted != (firstLost >= 0) {
			t.Fatalf("%s: got %q, with the notes %q", where, got, info.Notes)
		}
		counts[len(got)] = true
	})
	if len(counts) != 4 { // the batches end after 1, 2 and 4 ticks
		t.Errorf("the cuts left these numbers of ticks: %v", counts)
	}
}

func TestDamageToAnIncompleteTraceNeverGivesWrongData(t *testing.T) {
	hashesOnly := sampleOptions
	hashesOnly.NoState = true
	for _, o := range []Options{sampleOptions, hashesOnly} {
		for _, mask := range []byte{1, 0x7F, 0x80} {
			spoil(t, o, false, flip(mask), func(where string, got, want []string, info data.Info, err error) {
				if !truthful(got, want) || len(got) > 0 && (!slices.Equal(info.Params, o.Params) || info.TickSeconds != 0.25) {
					t.Fatalf("%s: got %q, %+v, %v", where, got, info, err)
				}
			})
		}
	}
}

func TestRecordedTicksAreOnDiskAtOnce(t *testing.T) {
	dir := t.TempDir()
	r, err := Create(dir, Options{})
	must(t, err)
	defer r.Abort()
	for tick := range 4 {
		if got, info, err := readAll(t, dir); err != nil || len(got) != tick || !info.Incomplete {
			t.Fatalf("after %d ticks: %q, %+v, %v", tick, got, info, err)
		}
		must(t, r.Record(sample(int64(tick))))
	}
	if _, err := Create(dir, Options{}); !errors.Is(err, outdir.ErrBusy) {
		t.Errorf("a second recorder got %v", err)
	}
}

func TestManifestFaults(t *testing.T) {
	for want, edit := range map[string]*strings.Replacer{
		"has trace format 3":  strings.NewReplacer(`"format": 1`, `"format": 3`, `"rows": 3`, `"rows": "three"`),
		"parameters are not":  strings.NewReplacer(`"n": 2`, `"n": 3`),
		"run.json says 4":     strings.NewReplacer(`"rows": 3`, `"rows": 4`),
		"does not list it":    strings.NewReplacer(stateFile, "other"),
		"run.json is damaged": strings.NewReplacer("}\n", ""),
		"":                    strings.NewReplacer("\n", "\r\n", "{\n  \"format", "\uFEFF{\"format"),
	} {
		dir := t.TempDir()
		_, err := record(dir, sampleOptions, 3)
		must(t, err)
		text, err := os.ReadFile(filepath.Join(dir, manifestFile))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, manifestFile), []byte(edit.Replace(string(text))), 0o666))
		if _, _, err := readAll(t, dir); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type smallDisk struct {
	*os.File
	room *int
}

func (d smallDisk) Write(p []byte) (int, error) {
	n, _ := d.File.Write(p[:min(len(p), *d.room)])
	*d.room -= n
	if n < len(p) {
		return n, &os.PathError{Op: "write", Path: d.Name(), Err: syscall.ENOSPC}
	}
	return n, nil
}

func TestAFullDiskLosesNothing(t *testing.T) {
	old := t.TempDir()
	before, err := record(old, Options{}, 2)
	must(t, err)
	defer func(f func(string) (io.WriteCloser, error)) { createFile = f }(createFile)
	for size := 0; ; size += 97 {
		room := size
		createFile = func(path string) (io.WriteCloser, error) {
			f, err := os.Create(path)
			return smallDisk{f, &room}, err
		}
		fresh := t.TempDir()
		want, err := record(fresh, sampleOptions, 6)
		if err == nil && size > 0 {
			return
		}
		if !errors.Is(err, syscall.ENOSPC) || !strings.HasPrefix(err.Error(), "cannot write "+fresh) {
			t.Fatalf("with %d bytes free: %v", size, err)
		}
		if got, info, err := readAll(t, fresh); err != nil || !info.Incomplete || !truthful(got, want) {
			t.Fatalf("with %d bytes free: %q, %+v, %v", size, got, info, err)
		}
		room = size
		record(old, sampleOptions, 6)
		if got, info, err := readAll(t, old); err != nil || len(info.Notes) > 0 || !slices.Equal(got, before) {
			t.Fatalf("with %d bytes free the old trace became %q, %+v, %v", size, got, info, err)
		}
	}
}

func TestOnlyATraceIsOverwritten(t *testing.T) {
	for _, name := range []string{"thesis.tex", manifestFile, checksumsFile, stateFile} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("{}"), 0o666))
		_, err := record(dir, Options{}, 1)
		if files, _ := outdir.Files(dir); !strings.Contains(fmt.Sprint(err), "not a ulplab trace") || len(files) != 1 {
			t.Errorf("beside %s: %v, and the files %v", name, err, files)
		}
	}
	dir := t.TempDir()
	_, err := record(dir, Options{}, 1)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o666))
	_, err = record(dir, Options{NoState: true}, 2)
	must(t, err)
	if files, _ := outdir.Files(dir); !slices.Equal(files, []string{checksumsFile, "notes.txt", manifestFile}) {
		t.Errorf("recording again left %v", files)
	}
}

func TestABadFrameEndsTheRecording(t *testing.T) {
	for want, change := range map[string]func(*data.Frame){
		"ticks must ascend":    func(f *data.Frame) { f.Tick = 0 },
		"negative":             func(f *data.Frame) { f.Tick = -1 },
		"has a checksum":       func(f *data.Frame) { f.Checksum = data.Digest{} },
		"entity 3 twice":       func(f *data.Frame) { f.Entities = []int64{3, 3} },
		"1 entities but 2":     func(f *data.Frame) { f.Entities = []int64{3} },
		"32 bits":              func(f *data.Frame) { f.Entities[1] = 1 << 31 },
		"but the run has":      func(f *data.Frame) { f.Columns[0] = data.NewColumn("x", []float64{1, 2}) },
		`of "x" but 1 of "hp"`: func(f *data.Frame) { f.Columns[1] = data.NewColumn("hp", []int16{1}) },
	} {
		dir := t.TempDir()
		r, err := Create(dir, Options{Narrow: true})
		must(t, err)
		must(t, r.Record(sample(0)))
		f := sample(1)
		change(&f)
		if err := r.Record(f); !strings.Contains(fmt.Sprint(err), want) || r.Close() != err {
			t.Errorf("got %v, want %q", err, want)
		}
		if got, info, err := readAll(t, dir); len(got) != 1 || !info.Incomplete {
			t.Errorf("%s: the trace has %q, %+v, %v", want, got, info, err)
		}
	}
	for _, name := range []string{"", "tick", "\xFF"} {
		r, err := Create(t.TempDir(), Options{})
		must(t, err)
		if r.Record(data.Frame{Columns: []data.Column{data.NewColumn(name, []int8{1})}}) == nil {
			t.Errorf("the column name %q was accepted", name)
		}
	}
}
