package sweep

import (
	"os"
	"strings"
	"testing"
)

// Each folder is as the first version with its format wrote it.
func TestStoredFoldersOpen(t *testing.T) {
	for name, want := range map[string]string{"format-1": "159 209", "format-2": "72 74", "format-3": "72 74"} {
		dir := t.TempDir()
		err := os.CopyFS(dir, os.DirFS("testdata/"+name))
		if err != nil {
			t.Fatal(err)
		}
		r, err := Open(dir)
		if err == nil {
			err = r.Write()
		}
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range r.Rows {
			m := row.Metric("ulp_growth_ticks")
			if m.Err != nil {
				m = row.Metric("first_visible_tick")
			}
			got = append(got, m.String())
		}
		if strings.Join(got, " ") != want || len(r.Rows[0].Curve().Ticks) < 30 || read(dir, "report.html") == "" {
			t.Errorf("%s: got %v, want %s, a curve and a report", name, got, want)
		}
	}
}
