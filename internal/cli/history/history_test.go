package history

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

func result() *experiments.Result {
	r := &experiments.Result{Provenance: data.Provenance{CPU: "=cmd()"}}
	for i, value := range []float64{1, 5, math.NaN(), 154, 2000, 6000, 130000} {
		r.Metrics = append(r.Metrics, experiments.Metric{Name: numberColumns[i], Value: value})
	}
	return r
}

func TestASavedFileIsExtendedInKind(t *testing.T) {
	header := strings.Join(numberColumns, ",") + ",cpu,my notes\n"
	clean := header + "1,4,,150,2100,6100,131000,x,mine\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":       clean,
		"no line end": strings.TrimSpace(clean),
		"windows":     "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf-16":      utf16,
		"spreadsheet": "My probes;;\n\n" + strings.ToUpper(strings.ReplaceAll(header, ",", ";")) + ";;\n1;4,00;;150;2.100;6 100;\"131,500\";x;\n",
	} {
		path := filepath.Join(t.TempDir(), "h.csv")
		os.WriteFile(path, []byte(text), 0o666)
		s, err := Append(t.Context(), path, result(), time.Time{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		saved, _ := os.ReadFile(path)
		f, err := read(path)
		if err != nil || !strings.HasPrefix(string(saved), text) || len(f.entries) != 2 || f.entries[1].cells["cpu"] != "'=cmd()" {
			t.Fatalf("%s: the file became %q (%v)", name, saved, err)
		}
		metrics, times := s.Charts[0].Panels, s.Charts[1].Panels[0]
		if got := fmt.Sprint(metrics[1].Series[0].Y, metrics[2].Series[0].Y, times.Series[0].Y, times.Series[2].Y); got != "[4 5] [NaN NaN] [2.1 2] [6.1 6]" {
			t.Errorf("%s: charted %s", name, got)
		}
	}
}

func TestOtherFilesAreRefusedAndKept(t *testing.T) {
	header := strings.Join(numberColumns, ",") + "\n"
	for text, want := range map[string]string{
		"a,b\n1,2\n":                   "not a probe history",
		header + "1,5,2,soon,1,1,1\n":  `h.csv:2: ulp_growth_ticks: "soon"`,
		header + "1,5,2,1.000,1,1,1\n": "not plainly a whole number",
		header + "\n1,5,2":             "h.csv:3: the row ends before",
	} {
		path := filepath.Join(t.TempDir(), "h.csv")
		os.WriteFile(path, []byte(text), 0o666)
		_, err := Append(t.Context(), path, result(), time.Time{})
		if kept, _ := os.ReadFile(path); !strings.Contains(fmt.Sprint(err), want) || string(kept) != text {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestProbesAtOnceLoseNoEntry(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "h.csv")
	var all sync.WaitGroup
	for range 12 {
		all.Go(func() {
			if _, err := Append(t.Context(), path, result(), time.Time{}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if f, err := read(path); err != nil || len(f.entries) != 12 {
		t.Errorf("got %+v, %v", f, err)
	}
}
