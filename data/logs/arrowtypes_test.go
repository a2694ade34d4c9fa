package logs_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/testenv"
)

func TestEveryArrowTypeIsCompared(t *testing.T) {
	python, dir := testenv.Python(t, "pyarrow", "numpy"), t.TempDir()
	if out, err := exec.Command(python, "testdata/write_arrow_types.py", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	written, _ := filepath.Glob(filepath.Join(dir, "*.a"))
	if len(written) < 20 {
		t.Fatal(written)
	}
	shown := map[string]string{
		"timestamp":    `|"field":"v","a":"2001-09-09T01:46:40Z","b":"2001-09-09T01:46:40.000000001Z"`,
		"date32":       `|"a":"1970-01-04","b":"1970-01-06"`,
		"decimal":      `|"a":"1.5","b":"1.51"`,
		"decimal-long": `|"a":"1.5","b":"1.500000000000000000000000000001"`,
		"list-ragged":  `|"field":"v.1","a":"2","b":"3"`,
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, path := range written {
		stem := strings.TrimSuffix(path, ".a")
		name := filepath.Base(stem)
		expect(t, name, answer(t, logs.Options{}, 0, path, stem+".same"), same)
		var asState logs.Options
		if strings.HasPrefix(name, "date") || strings.HasPrefix(name, "time") { // it may be the wall clock's
			expect(t, name, answer(t, asState, 0, path, stem+".b"), `"verdict":"inconclusive"|"suggested_ignore":["v"]`)
			asState.Values = []string{"v"}
		}
		expect(t, name, answer(t, asState, 0, path, stem+".b"), splitAt(2)+shown[name])
		raw, _ := os.ReadFile(path)
		for i := 0; i < 30 && len(raw) < 10_000; i++ {
			damaged := bytes.Clone(raw)
			damaged[random.IntN(len(raw))] = byte(random.Uint32())
			readsSoundly(t, logs.Options{}, damaged)
		}
	}
}
