package golden_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/golden"
	"github.com/ulplab/ulplab/data/logs"
)

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// made returns the golden file of a log.
func made(t *testing.T, log string, ignore ...string) string {
	set, err := logs.Open(t.Context(), logs.Options{Ignore: ignore}, save(t, log))
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	path := filepath.Join(t.TempDir(), "golden")
	if err := golden.Write(t.Context(), path, golden.Counted{Stream: set.Runs[0], Ticks: int64(strings.Count(log, "tick"))}); err != nil {
		t.Fatal(err)
	}
	return path
}

func compare(t *testing.T, path, log string) (*analysis.Comparison, error) {
	set, err := logs.Open(t.Context(), logs.Options{}, path, save(t, log))
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return analysis.Compare(t.Context(), analysis.Options{}, set.Runs...)
}

// sampled returns a log of every tenth tick. At its line off, hp is one too many.
func sampled(lines, off int) string {
	var log strings.Builder
	for i := range lines {
		hp := i * i
		if i == off {
			hp++
		}
		fmt.Fprintf(&log, "tick %d x=%d hp=%d\n", 10*i, i, hp)
	}
	return log.String()
}

func TestAnyChangedTickIsFoundInASmallFile(t *testing.T) {
	for _, n := range []int{2, 256, 257, 3000} {
		path := made(t, sampled(n, -1))
		c, err := compare(t, path, sampled(n, -1))
		if info, _ := os.Stat(path); err != nil || info.Size() > 24_000 || c.Verdict != analysis.Same || c.TicksCompared != int64(n) {
			t.Fatalf("%d ticks: %v, %d bytes, %+v", n, err, info.Size(), c)
		}
		for i := 0; i < n; i += 1 + n/20 {
			c, err := compare(t, path, sampled(n, i))
			if err != nil {
				t.Fatal(err)
			}
			first, last, tick := c.FirstDivergentSpan[0], c.FirstDivergentSpan[1], int64(10*i)
			if !slices.Equal(c.DifferingNames(), []string{"hp"}) || first > tick || last < tick || last-first > int64(n/25) {
				t.Errorf("tick %d of %d: %s in %v, from %d to %d", tick, n, c.Verdict, c.DifferingNames(), first, last)
			}
		}
		for _, other := range []int{n - 1, n + 1} {
			if c, err := compare(t, path, sampled(other, -1)); err != nil || c.Verdict != analysis.Inconclusive {
				t.Errorf("%d ticks against %d: %+v, %v", other, n, c, err)
			}
		}
	}
}

func TestEveryPartOfALogIsCovered(t *testing.T) {
	const log = "Started 2031-03-04 09:11:27\ntick 0 unit 1 x=1 mode=idle took=3ms\ntick 1 unit 1 x=2 mode=run took=4ms\n" +
		"tick 1 the orc roars\nexplosion at 3,4\ntick 2 unit 1 x=4 mode=run took=5ms\n12 of 40 survived\nEnded 2031-03-04 09:11:28\n"
	path := made(t, log)
	for _, c := range []struct {
		old, replacement string
		verdict          analysis.Verdict
		name             string
	}{
		{"09:11", "10:30", analysis.Same, ""},
		{"x=4", "x=5", analysis.Diverged, "x"},
		{"x=2 mode=run", "x=2 mode=fly", analysis.Diverged, "mode"},
		{"unit 1 x=4", "unit 2 x=4", analysis.Diverged, "@entities"},
		{"roars", "sleeps", analysis.Diverged, "@text:the orc roars"},
		{"12 of", "31 of", analysis.Diverged, "@lines:of survived"},
		{"3,4", "3,5", analysis.Diverged, "@lines:explosion at"},
		{"explosion at 3,4\n", "", analysis.Inconclusive, "@lines:explosion at"},
		{"tick 1 the orc roars\nexplosion at 3,4\n", "explosion at 3,4\ntick 1 the orc roars\n", analysis.Inconclusive, "@order"},
		{"4ms", "7ms", analysis.Inconclusive, "took"},
	} {
		got, err := compare(t, path, strings.ReplaceAll(log, c.old, c.replacement))
		if err != nil {
			t.Fatal(err)
		}
		names := slices.Concat(got.DifferingNames(), got.SuggestedIgnore)
		if got.Verdict != c.verdict || c.name != "" && !slices.Contains(names, c.name) {
			t.Errorf("%q: %s in %q, want %s in %s: %v", c.replacement, got.Verdict, names, c.verdict, c.name, got.Notes)
		}
	}
}

func TestWhatWasIgnoredStaysIgnored(t *testing.T) {
	log := func(rss int) string {
		return fmt.Sprintf("tick 0 x=1 rss=%d\nsaved %[1]d\ntick 1 x=2 rss=%[1]d\n", rss)
	}
	c, err := compare(t, made(t, log(5), "rss", "@lines:saved"), log(6))
	if err != nil || c.Verdict != analysis.Same || !slices.Equal(c.LeftOut, []string{"rss", "@lines:saved"}) || !strings.Contains(fmt.Sprint(c.Notes), "made by ulplab") {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	raw, _ := os.ReadFile(made(t, sampled(3, -1)))
	clean, wide := string(raw), "\xFF\xFE"
	for _, u := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(u), byte(u >> 8)})
	}
	lines := strings.Count(clean, "\n")
	for _, c := range []struct {
		text, readError string
		replaceable     bool
	}{
		{"\uFEFF" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"), "<nil>", true},
		{wide, "<nil>", true},
		{strings.ToLower(strings.TrimSpace(clean)), "<nil>", true},
		{clean[:len(clean)-5], fmt.Sprint("line ", lines), true},
		{clean + "<<<<<<< HEAD\n", fmt.Sprint("line ", lines+1), true},
		{"ulplab golden 1\nrun 1\n", "lacks its hashes", true},
		{"", "lacks its hashes", true},
		{strings.Replace(clean, "golden 2", "golden 3", 1), "newer ulplab", false},
		{"package main\n", "not a golden file", false},
	} {
		path := save(t, c.text)
		_, err := golden.Read(path)
		if !strings.Contains(fmt.Sprint(err), c.readError) || (golden.CheckWrite(path) == nil) != c.replaceable {
			t.Errorf("%q: %v, %v", c.text, err, golden.CheckWrite(path))
		}
		if err != nil {
			continue
		}
		if got, err := compare(t, path, sampled(3, -1)); err != nil || got.Verdict != analysis.Same {
			t.Errorf("%q: %+v, %v", c.text, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("ulplab golden 1\nrun 1\n0 20 0123456789ABCDEF\n")
	f.Add("ulplab golden 2\nignored \"a\"\nrun 1\nby time 1 \"ps\"\ncolumn \"x\" float64 rounded\ncolumn \"@lines\" loose\n0 20 3 0123456789ABCDEF -\n")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := compare(t, save(t, text), sampled(3, -1))
		if err == nil && c.Verdict == analysis.Same && strings.HasPrefix(text, "ulplab golden") {
			t.Error("a log matches made-up hashes")
		}
	})
}
