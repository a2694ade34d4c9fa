package golden

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func sampled(n int) (run Run) {
	for i := range n {
		run = append(run, Point{int64(10 * i), uint64(i * i)})
	}
	return run
}

func TestAnyChangedTickIsFoundInASmallFile(t *testing.T) {
	for _, n := range []int{1, 256, 257, 5000} {
		path, run := filepath.Join(t.TempDir(), "g"), sampled(n)
		if err := Write(path, sampled(3), run); err != nil {
			t.Fatal(err)
		}
		f, err := Read(path)
		if info, _ := os.Stat(path); err != nil || info.Size() > 8000 || f.Compare(sampled(3), run) != (Match{}) {
			t.Fatalf("%d ticks: %v, %d bytes", n, err, info.Size())
		}
		for i := 0; i < n; i += 1 + n/100 {
			changed := slices.Clone(run)
			changed[i].Hash++
			if m := f.Compare(sampled(3), changed); !m.Differs || m.First > run[i].Tick || m.Last < run[i].Tick || m.Last-m.First > int64(n/25) {
				t.Errorf("tick %d of %d: %+v", run[i].Tick, n, m)
			}
		}
		for _, runs := range [][]Run{{sampled(3), sampled(n - 1)}, {sampled(3), sampled(n + 1)}, {sampled(3)}} {
			if m := f.Compare(runs...); m.Differs || m.Uncovered == "" {
				t.Errorf("%d ticks: %+v", n, m)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "g")
	if err := Write(path, sampled(3)); err != nil {
		t.Fatal(err)
	}
	raw, _ := os.ReadFile(path)
	clean, wide := string(raw), "\xFF\xFE"
	for _, u := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(u), byte(u >> 8)})
	}
	for _, c := range []struct {
		text, readError string
		replaceable     bool
	}{
		{"\uFEFF" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"), "<nil>", true},
		{wide, "<nil>", true},
		{strings.ToLower(strings.TrimSpace(clean)), "<nil>", true},
		{clean[:len(clean)-5], "line 6", true},
		{clean + "<<<<<<< HEAD\n", "line 7", true},
		{"ulplab golden 1\nrun 1\n", "lacks its hashes", true},
		{"", "lacks its hashes", true},
		{strings.Replace(clean, "golden 1", "golden 2", 1), "newer ulplab", false},
		{"package main\n", "not a golden file", false},
	} {
		if err := os.WriteFile(path, []byte(c.text), 0o666); err != nil {
			t.Fatal(err)
		}
		f, err := Read(path)
		if !strings.Contains(fmt.Sprint(err), c.readError) || err == nil && f.Compare(sampled(3)) != (Match{}) || (CheckWrite(path) == nil) != c.replaceable {
			t.Errorf("%q: %v, %v", c.text, err, CheckWrite(path))
		}
	}
}
