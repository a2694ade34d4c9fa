package report_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/data"
)

// splitting compares a body at rest with one that is 1, 2 and 3 ULPs off from tick 2.
func splitting(t *testing.T, o analysis.Options) *analysis.Comparison {
	body := func(name string, ulps ...float64) data.Stream {
		x, y := []float64{1}, []float64{0}
		step := func() { y[0]++; x[0] = 1 + ulps[int(y[0])]*0x1p-52 }
		return data.Simulate(name, 4, step, data.NewColumn("x", x), data.NewColumn("y", y))
	}
	c, err := analysis.Compare(t.Context(), o, body("a", 0, 0, 0, 0, 0), body("b", 0, 0, 1, 2, 3))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAComparisonsReportComesBackFromItsSource(t *testing.T) {
	r, dir := report.Comparison(splitting(t, analysis.Options{})), t.TempDir()
	r.Sections = append(r.Sections, report.Section{Title: "Where", Tables: []report.Table{report.ProvenanceTable(data.Provenance{CPU: "Abacus"})}})
	path := filepath.Join(dir, "page.html")
	err := errors.Join(r.SaveSource(dir), r.SaveHTML(path))
	back, errBack := report.LoadSource(dir)
	if err != nil || errBack != nil {
		t.Fatal(err, errBack)
	}
	page, _ := os.ReadFile(path)
	again, _ := back.HTML()
	if !bytes.Equal(page, again) {
		t.Error("the page differs after the report was stored")
	}
	for _, want := range []string{"at tick 2", "0x3FF0000000000001", "Abacus", "<svg"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
	hasImage := func(part map[string][]byte) bool { return part["image/png"] != nil }
	if !slices.ContainsFunc(r.MIMEParts(), hasImage) || !bytes.HasPrefix(r.MIME()["text/plain"], []byte("Diverged at tick 2")) {
		t.Errorf("a cell would show %s", r.MIME()["text/plain"])
	}
}

func TestASourceThatIsNotOursIsRefused(t *testing.T) {
	for text, want := range map[string]string{`{"name": "other"}`: "not a ulplab report", `{"format": 99}`: "newer ulplab", `{"format": 1, `: "is damaged"} {
		dir := t.TempDir()
		os.WriteFile(filepath.Join(dir, report.SourceFile), []byte(text), 0o666)
		_, err := report.LoadSource(dir)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", text, want, err)
		}
	}
}

func TestTheCSVHasARowForEachTick(t *testing.T) {
	var text strings.Builder
	each, err := report.TickCSV(&text)
	if err != nil {
		t.Fatal(err)
	}
	splitting(t, analysis.Options{EachTick: each})
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if err != nil || len(rows) != 6 {
		t.Fatal(text.String(), err)
	}
	most := slices.Index(rows[0], "max_ulps")
	got := ""
	for _, row := range rows[1:] {
		got += row[0] + ":" + row[most] + " "
	}
	if got != "0: 1: 2:1 3:2 4:3 " {
		t.Error(text.String())
	}
}
