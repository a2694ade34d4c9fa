package logs_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ulplab/ulplab/internal/testenv"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
)

var mutationsPerLog = flag.Int("mutations.count", testenv.Pick(5, 30), "how many places to change in each sample log")

// A sampleLog is a text file to make changed copies of.
type sampleLog struct {
	path    string
	options logs.Options
	lines   []string
}

// A byteSpan is the part of a line from start up to end.
type byteSpan struct {
	start, end int
}

func (s byteSpan) holds(inner byteSpan) bool {
	return s.start <= inner.start && inner.end <= s.end
}

func (s byteSpan) in(line string) string {
	return line[s.start:s.end]
}

// A tokenPlace is where a value or a word stands in a sample.
type tokenPlace struct {
	line int
	byteSpan
}

// readSampleLogs returns the samples that are text, each only once.
func readSampleLogs(t *testing.T) []sampleLog {
	var candidates []sampleLog
	for _, folder := range []string{"testdata/cases", "testdata/verdicts"} {
		for _, c := range readVerdictCases(t, folder) {
			options, paths := c.parseArgs(t, folder)
			if strings.HasPrefix(filepath.Base(paths[0]), "a.") {
				candidates = append(candidates, sampleLog{path: paths[0], options: options})
			}
		}
	}
	documented, _ := filepath.Glob("../../docs/samples/*.log") // the pattern is sound
	if len(documented) == 0 {
		t.Fatal("the docs have no sample logs")
	}
	for _, path := range documented {
		candidates = append(candidates, sampleLog{path: path})
	}

	var samples []sampleLog
	seen := map[string]bool{}
	for _, sample := range candidates {
		text, err := os.ReadFile(sample.path)
		if err != nil {
			t.Fatal(err)
		}
		isText := utf8.Valid(text) && !bytes.Contains(text, []byte{0})
		if isText && !seen[string(text)] {
			seen[string(text)] = true
			sample.lines = strings.Split(string(text), "\n")
			samples = append(samples, sample)
		}
	}
	return samples
}

// name returns the file's name with that of its folder.
func (s sampleLog) name() string {
	return filepath.Base(filepath.Dir(s.path)) + "/" + filepath.Base(s.path)
}

// stateLineRules match the lines of the samples that have a tick or an entity.
// The first that matches counts, and its group, if it has one, is the tick.
var stateLineRules = []*regexp.Regexp{
	regexp.MustCompile(`(?i)\b(?:tick|frame|simFrame|step|iter|height|epoch)["']?[:= ] *(\d[\d.]*)`),
	regexp.MustCompile(`\b(?:entity|unitID|featureID|id1?):? \d+`),
	regexp.MustCompile(`Frame has checksum`),               // belongs to the tick of the line above
	regexp.MustCompile(`^Time = (\d+)`),                    // OpenFOAM
	regexp.MustCompile(`^ENERGY: +(\d+)`),                  // NAMD
	regexp.MustCompile(`^ i = +(\d+)`),                     // the title of an XYZ frame
	regexp.MustCompile(`^ +[A-Z](?: +-?\d+\.\d+){3}$`),     // an XYZ atom
	regexp.MustCompile(`^ +\d+SOL `),                       // a GROMACS atom
	regexp.MustCompile(`(?:sync|cmd): (\w+);`),             // OpenTTD
	regexp.MustCompile(`exxhash> ([\d.-]+)`),               // E3SM
	regexp.MustCompile(`^[\d.]+%\t(\d+)\t`),                // OpenMM
	regexp.MustCompile(`^(\d+),`),                          // CSV
	regexp.MustCompile(`^\d+(?: [-+.e\d]+){3,} *$`),        // a LAMMPS atom
	regexp.MustCompile(`^ +(\d+)(?: +[-+.e\d]+){3,} *$`),   // LAMMPS thermo
	regexp.MustCompile(`^ +(\d+\.\d{6})(?:  [-.\d]+){2}$`), // XVG
}

// A stateLine is what stateLineRules find in a line.
type stateLine struct {
	label int      // where the match starts
	tick  byteSpan // empty if the line has only an entity
}

func findStateLine(line string) (found stateLine, ok bool) {
	for _, rule := range stateLineRules {
		match := rule.FindStringSubmatchIndex(line)
		if match == nil {
			continue
		}
		found.label = match[0]
		if len(match) > 2 {
			found.tick = byteSpan{match[2], match[3]}
		}
		return found, true
	}
	return found, false
}

var valueOrWord = regexp.MustCompile(`\d+\.\d+(?:[eE][-+]?\d+)?|\w+`)

// places lists the values and words on lines that have a tick or an entity. It leaves
// out the tick's own number: with another, the log only has other ticks, as a sampled one has.
func (s sampleLog) places() []tokenPlace {
	var places []tokenPlace
	for i, line := range s.lines {
		found, ok := findStateLine(line)
		if !ok {
			continue
		}
		for _, match := range valueOrWord.FindAllStringIndex(line, -1) {
			token := byteSpan{match[0], match[1]}
			if !found.tick.holds(token) {
				places = append(places, tokenPlace{i, token})
			}
		}
	}
	return places
}

// mutatedToken changes one character. A digit stays a digit, and hexadecimal stays hexadecimal.
func mutatedToken(r *rand.Rand, token string) string {
	start, end := 0, len(token)
	if strings.HasPrefix(token, "0x") {
		start = len("0x")
	}
	if strings.Contains(token, ".") {
		// A late digit could change and leave the float as it is.
		mantissa, _, _ := strings.Cut(strings.ToLower(token), "e")
		end = min(len(mantissa), 6)
	}
	var choices []int
	for i := start; i < end; i++ {
		if token[i] != '.' && token[i] != '_' {
			choices = append(choices, i)
		}
	}
	changed := []byte(token)
	i := oneOf(r, choices...)
	if strings.IndexByte("9fFzZ", changed[i]) >= 0 {
		changed[i]--
	} else {
		changed[i]++
	}
	return string(changed)
}

func TestMutatedSamplesAreNotTheSame(t *testing.T) {
	copies, missed := 0, 0
	for _, sample := range readSampleLogs(t) {
		if sample.name() == "nothing-to-read/a.log" {
			continue
		}
		t.Run(sample.name(), func(t *testing.T) {
			tried, faults := tryMutations(t, sample)
			copies += tried
			missed += len(faults)
			if len(faults) > 0 {
				shown := strings.Join(faults[:min(3, len(faults))], "\n")
				t.Errorf("%d of %d changed copies are called the same:\n%s", len(faults), tried, shown)
			}
		})
	}
	t.Logf("%d of %d changed copies are wrongly called the same", missed, copies)
}

// tryMutations compares a sample with changed copies, and describes those that pass for the same.
func tryMutations(t *testing.T, sample sampleLog) (tried int, faults []string) {
	places := sample.places()
	if len(places) == 0 {
		t.Fatal("no line has a tick or an entity: the sample needs an entry in stateLineRules")
	}
	r := rand.New(rand.NewPCG(1, uint64(len(places))))
	r.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	places = places[:min(*mutationsPerLog, len(places))]

	copyPath := filepath.Join(t.TempDir(), "b"+filepath.Ext(sample.path))
	for _, place := range places {
		line := sample.lines[place.line]
		changed := line[:place.start] + mutatedToken(r, place.in(line)) + line[place.end:]
		lines := slices.Clone(sample.lines)
		lines[place.line] = changed
		err := os.WriteFile(copyPath, []byte(strings.Join(lines, "\n")), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		result, err := diffLogs(t.Context(), sample.options, sample.path, copyPath)
		calledSame := err == nil && result.Verdict == analysis.Same
		if calledSame && !sample.excused(place, result.Notes) {
			faults = append(faults, fmt.Sprintf("line %d: %s\nchanged: %s\n  notes: %q", place.line+1, line, changed, result.Notes))
		}
	}
	return len(places), faults
}
