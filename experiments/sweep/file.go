package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/internal/textfile"
	"github.com/ulplab/ulplab/internal/words"
)

// File is a sweep as a TOML file describes it.
type File struct {
	Experiment string // a name, or a notebook's path from the file's folder
	// Program is nil unless the file has a command. Its paths start at the file's folder.
	Program    *program.Program
	Traces     Traces
	AllowWrite []string // as in [Options]
	Axes       []Axis
	Slurm      Slurm
	Where      string // "file:line: " of the experiment's name, for errors
}

// specText finds the lines of a TOML file's keys, which its parser does not keep.
type specText struct {
	path  string
	lines []string
}

func (s specText) where(key string) string {
	pattern := regexp.MustCompile(`(?i)^[^#]*?(^|[\s\[."'{,])` + regexp.QuoteMeta(key) + `["']?\s*[=\]]`)
	line := slices.IndexFunc(s.lines, pattern.MatchString)
	table, _, dotted := strings.Cut(key, ".")
	if line < 0 && dotted { // it is in a table of its own, such as [params.b]
		return s.where(table)
	}
	return fmt.Sprintf("%s:%d: ", s.path, 1+max(line, 0))
}

// each visits the keys of a table in lower case, and refuses those not known.
func (s specText) each(table map[string]any, known []string, visit func(key string, value any) error) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, normal(key)) {
			return fmt.Errorf("%sthere is no key %q here%s", s.where(key), key, words.Suggest(key, known))
		}
		if err := visit(normal(key), table[key]); errors.Is(err, errShape) {
			return fmt.Errorf("%s%s %w", s.where(key), key, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

var errShape = errors.New("has the wrong kind of value")

// ReadFile reads a sweep's TOML file. Keys may be in any letter case.
func ReadFile(path string) (f File, err error) {
	text, err := textfile.Read(path, 16<<20)
	if err != nil {
		return f, err
	}
	var top map[string]any // TOML values have no one type
	if err := toml.Unmarshal(text, &top); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return f, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(top)), func(key string) bool { return normal(key) == "command" }) {
		top = nil
		toml.Unmarshal(quoteNumbers(text), &top) // it has been read once
	}
	s := specText{path, strings.Split(string(text), "\n")}
	outside := program.Program{Dir: filepath.Dir(path)}
	err = s.each(top, slices.Concat([]string{"experiment", "traces", "allow-write", repeatsKey, "params", "slurm"}, programKeys), func(key string, value any) error {
		table, isTable := value.(map[string]any)
		if isTable != (key == "params" || key == "slurm" || key == "diff") {
			return errShape
		}
		switch key {
		case "experiment":
			f.Experiment, f.Where = fmt.Sprint(value), s.where(key)
		case "traces":
			f.Traces = Traces(strings.ToLower(fmt.Sprint(value)))
			if f.Traces.rank() < 0 {
				return fmt.Errorf("%w: it takes none, checksums or all", errShape)
			}
		case "allow-write":
			paths, err := asTexts(value)
			for _, allowed := range paths {
				if !filepath.IsAbs(allowed) {
					allowed = filepath.Join(filepath.Dir(path), allowed)
				}
				f.AllowWrite = append(f.AllowWrite, allowed)
			}
			return err
		case repeatsKey:
			return f.addAxis(s, key, value)
		case "slurm":
			return s.each(table, []string{"partition", "time", "options", "jobs-per-task"}, f.setSlurm)
		case "params":
			return f.addAxes(s, "", table)
		default:
			f.Program = &outside
			return s.setProgram(&outside, key, value)
		}
		return nil
	})
	switch {
	case err != nil:
	case f.Program != nil && (f.Experiment != "" || len(outside.Command) == 0):
		err = fmt.Errorf("%s: %s are for a program, which needs a command and no experiment", path, words.List(programKeys))
	case f.Program != nil:
		f.Where = s.where("command")
	case f.Experiment == "":
		err = fmt.Errorf(`%s names no experiment; its first key should be like experiment = "ulp-growth", or command = ["./sim", "{seed}"]`, path)
	}
	return f, err
}

// Override puts axes in place of the file's own. seed and replicate replace each other.
func (f *File) Override(axes []Axis) {
	key := func(a Axis) string { return strings.Replace(normal(a.Name), replicateKey, "seed", 1) }
	f.Axes = append(slices.DeleteFunc(f.Axes, func(old Axis) bool {
		return slices.ContainsFunc(axes, func(a Axis) bool { return key(a) == key(old) })
	}), axes...)
}

// addAxes adds a table of parameters. TOML reads a name such as b.sum as a table within it.
func (f *File) addAxes(s specText, prefix string, table map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, nested := table[key].(map[string]any)
		var err error
		if nested {
			err = f.addAxes(s, prefix+key+".", inner)
		} else {
			err = f.addAxis(s, prefix+key, table[key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) addAxis(s specText, name string, value any) (err error) {
	a := Axis{Name: name, where: s.where(name)}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			if isList { // its commas are its own
				err = cmp.Or(err, a.add(item))
			} else {
				err = a.addList(item)
			}
		case int64, float64, bool:
			a.Values = append(a.Values, fmt.Sprint(item))
		default:
			return a.errorf("%s takes numbers, booleans or strings, or a list of them", name)
		}
	}
	f.Axes = append(f.Axes, a)
	return err
}

func (f *File) setSlurm(key string, value any) error {
	switch n, isNumber := value.(int64); {
	case key == "partition" || key == "time":
		f.Slurm.Options = append(f.Slurm.Options, fmt.Sprintf("--%s=%v", key, value))
	case key == "jobs-per-task" && isNumber && 0 < n && n <= MaxJobs:
		f.Slurm.JobsPerTask = int(n)
	default:
		options, ok := value.([]any)
		if !ok || key != "options" {
			return errShape
		}
		for _, o := range options {
			f.Slurm.Options = append(f.Slurm.Options, fmt.Sprint(o))
		}
	}
	return nil
}
