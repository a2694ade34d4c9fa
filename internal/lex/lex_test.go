package lex_test

import (
	"slices"
	"testing"

	"github.com/ulplab/ulplab/internal/lex"
)

func TestTheClassOfAToken(t *testing.T) {
	for class, texts := range map[lex.Class][]string{
		lex.Word:     {"orc", "added", "two words", "9.8 m/s"},
		lex.Number:   {"-1.5e-3", "1.0D+00", "1.234-105", "NaN", "0x1.8p1", "0xAB12CD34", "8.4m"},
		lex.Mixed:    {"node57", "deadbeef"},
		lex.Duration: {"300ms", "4 ms", "3.1it/s", "418.5 tokens/s", "0m1.203s", "00:59"},
		lex.Date:     {"2031-03-04", "2031-03-04T09:11:27.5Z", "09:11:27", "Tue Mar  4 09:11:27 2031"},
		lex.Address:  {"0x7f1234560010", "0xc000012345", "0x000055d0c3a012b0"},
	} {
		for _, text := range texts {
			if got := lex.ClassOf([]byte(text)); got != class {
				t.Errorf("%q has class %d, want %d", text, got, class)
			}
		}
	}
}

func TestAPreambleEndsWhereTheMessageBegins(t *testing.T) {
	for _, c := range [][2]string{
		{"2031-03-04 09:11:27,123 INFO ", "tick 5"},
		{"[09:11:27] [main/INFO] [WARN] ", "[Tick 5] x=1"},
		{"I0304 09:11:27.123456 4182 sim.cc:57] ", "step 5"},
		{"Mar  4 09:11:27 node1 game[123]: ", "tick 5"},
		{"2031-03-04 09:11:27,123 - 4182 - sim - INFO ", "- tick 5"},
		{"", "Error: 1.5e-3"},
		{"", "[5] loss=0.5"},
		{"", "[Physics] tick 5"},
		{"", "12 of 40 survived"},
		{"", "09:11:27"},
	} {
		if got := lex.Preamble([]byte(c[0] + c[1])); got != len(c[0]) {
			t.Errorf("the preamble of %q is %q", c[0]+c[1], (c[0] + c[1])[:got])
		}
	}
}

func TestAKindOfLineGoesByItsWords(t *testing.T) {
	kind := func(text string) lex.Kind { return lex.KindOf([]byte(text), lex.Scan(nil, []byte(text))) }
	if kind("12 of 40 survived") != kind("3.5 of 7, survived") || kind("12 of 40 survived") == kind("12 of 40 died") || kind("a b") == kind("ab") {
		t.Error("kinds are mixed up")
	}
}

func TestNamesOfClocks(t *testing.T) {
	names := []string{"frameTime", "walltime", "RSS (MB)", "rtt_ms", "theta", "beta", "timer", "mass"}
	got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !lex.NamesClock(name) })
	if !slices.Equal(got, names[:4]) {
		t.Error(got)
	}
}

// Tokens lie in order within their line, and a preamble is a part of it.
func FuzzScan(f *testing.F) {
	f.Add("[12:00:01] I0102 -1.5e-3ms Mar 4 2031 a@41822ab [2. 3.] 1.#INF 4 it/s")
	f.Fuzz(func(t *testing.T, text string) {
		end := int32(0)
		for _, token := range lex.Scan(nil, []byte(text)) {
			if token.Start < end || token.Unit <= token.Start || token.End < token.Unit || int(token.End) > len(text) {
				t.Fatalf("%+v follows byte %d", token, end)
			}
			end = token.End
		}
		if size := lex.Preamble([]byte(text)); size > len(text) {
			t.Fatalf("a preamble of %d bytes", size)
		}
	})
}
