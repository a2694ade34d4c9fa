package jupyter

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/kernel/internal/cell"
)

func TestAFloodOfTextGoesToAFileAndNothingIsLost(t *testing.T) {
	var counting strings.Builder
	for i := range 50_000 {
		fmt.Fprintln(&counting, "line", i)
	}
	for name, c := range map[string]struct{ text, end string }{
		"many lines": {counting.String(), "can show: 48000 lines."},
		"one line":   {strings.Repeat("é", 500_000) + "!", "éé!"},
	} {
		shown, tail := map[string]string{}, ""
		g := newGates(t.TempDir(), "cell", func(o cell.Output) {
			shown[o.Stream] += o.Text
			json.Unmarshal(o.Data["text/plain"], &tail) // only a display has that
		})
		for rest := c.text; rest != ""; rest = rest[min(len(rest), 3000):] {
			g.take(cell.Output{Stream: "stdout", Text: rest[:min(len(rest), 3000)]})
		}
		g.take(cell.Output{Stream: "stderr", Text: "an error\n"})
		g.close()
		kept, err := os.ReadFile(g.stdout.path)
		if err != nil || shown["stdout"]+string(kept) != c.text {
			t.Errorf("%s: %d bytes were shown and %d kept, of %d (%v)", name, len(shown["stdout"]), len(kept), len(c.text), err)
		}
		if len(shown["stdout"]) > 128<<10 || strings.Count(shown["stdout"], "\n") > 2000 || shown["stderr"] != "an error\n" {
			t.Errorf("%s: the page got %d bytes, and the error %q", name, len(shown["stdout"]), shown["stderr"])
		}
		if !strings.Contains(tail, c.end) || !strings.Contains(tail, g.stdout.path) || !strings.HasSuffix(tail, c.text[len(c.text)-99:]) {
			t.Errorf("%s ends with %q", name, tail)
		}
	}
}
