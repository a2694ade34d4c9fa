package logs_test

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/testenv"
)

// A verdictCase is an entry of a cases.json. Its files are in the folder Name beside that.
type verdictCase struct {
	Name  string
	About string
	Args  []string       `json:"files"` // the arguments of diff: files and flags
	Exit  exitCodes      // the acceptable ones
	Want  map[string]any // keys of the result as JSON, or of its first difference
	Noise bool           // it may first be inconclusive, and is then judged with the names that it suggests to ignore
}

// exitCodes is a number or a list of numbers in JSON.
type exitCodes []int

func (e *exitCodes) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]int)(e))
}

// exitOfRefusal and exitOfVerdict are the exit codes of diff.
const exitOfRefusal = 2

var exitOfVerdict = map[analysis.Verdict]int{analysis.Same: 0, analysis.Diverged: 1, analysis.Inconclusive: 3}

func readVerdictCases(t *testing.T, folder string) []verdictCase {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []verdictCase
	err = json.Unmarshal(text, &cases)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// parseArgs returns the options that the case's flags stand for, and the paths of its files.
func (c verdictCase) parseArgs(t *testing.T, folder string) (options logs.Options, paths []string) {
	t.Helper()
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "--pattern":
			i++
			options.Pattern = c.Args[i]
		case arg == "--radix":
			i++
			radix, err := strconv.Atoi(c.Args[i])
			if err != nil {
				t.Fatal(err)
			}
			options.Radix = radix
		case strings.HasPrefix(arg, "--"):
			t.Fatalf("%s: the test does not know the flag %s", c.Name, arg)
		default:
			paths = append(paths, filepath.Join(folder, c.Name, arg))
		}
	}
	return options, paths
}

// diffLogs compares files as diff does.
func diffLogs(ctx context.Context, options logs.Options, paths ...string) (*analysis.Comparison, error) {
	set, err := logs.Open(ctx, options, paths...)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return analysis.Compare(ctx, analysis.Options{}, set.Runs...)
}

// resultKeys returns the keys of a result as JSON, together with those of its
// first difference. The name of the field is in lower case.
func resultKeys(t *testing.T, result *analysis.Comparison) map[string]any {
	t.Helper()
	text, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	var top map[string]any
	err = json.Unmarshal(text, &top)
	if err != nil {
		t.Fatal(err)
	}
	keys := map[string]any{}
	differences, _ := top["differences"].([]any)
	if len(differences) > 0 {
		maps.Copy(keys, differences[0].(map[string]any))
	}
	maps.Copy(keys, top)
	field, ok := keys["field"].(string)
	if ok {
		keys["field"] = strings.ToLower(field)
	}
	return keys
}

func TestTheCases(t *testing.T) {
	for folder, count := range map[string]int{"testdata/cases": 18, "testdata/verdicts": 80, "testdata/columns": 40, "testdata/arrays": 16} {
		cases := readVerdictCases(t, folder)
		if len(cases) != count {
			t.Fatalf("%s has %d cases, want %d", folder, len(cases), count)
		}
		judge(t, folder, cases)
	}
}

func judge(t *testing.T, folder string, cases []verdictCase) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if c.Name == "hdf5" || c.Name == "netcdf-4" || c.Name == "netcdf-equal" {
				testenv.Program(t, "h5dump")
			}
			options, paths := c.parseArgs(t, folder)
			for _, path := range paths {
				// A missing file would pass for a refusal.
				file, _, _ := strings.Cut(path, "#")
				_, err := os.Stat(file)
				if err != nil {
					t.Fatal(err)
				}
			}
			result, err := diffLogs(t.Context(), options, paths...)
			if err == nil && c.Noise && result.Verdict == analysis.Inconclusive {
				options.Ignore = result.SuggestedIgnore
				result, err = diffLogs(t.Context(), options, paths...)
			}
			if err != nil {
				if !slices.Contains(c.Exit, exitOfRefusal) || len(c.Want) > 0 {
					t.Errorf("%s: want exit %v, but refused: %v", c.About, c.Exit, err)
				}
				return
			}
			if !slices.Contains(c.Exit, exitOfVerdict[result.Verdict]) {
				t.Fatalf("%s: want exit %v, got: %s\nnotes: %q", c.About, c.Exit, result.Headline(), result.Notes)
			}
			got := resultKeys(t, result)
			for _, key := range slices.Sorted(maps.Keys(c.Want)) {
				if !reflect.DeepEqual(got[key], c.Want[key]) {
					t.Errorf("%s: %s is %#v, want %#v", c.About, key, got[key], c.Want[key])
				}
			}
		})
	}
}
