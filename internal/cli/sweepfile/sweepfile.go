// Package sweepfile reads the TOML file of a sweep. Apart from what is to run and its parameters, such a file
// has only flags of the command, which are checked as those are.
package sweepfile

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

	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/internal/textfile"
	"github.com/ulplab/ulplab/internal/words"
)

// File is what a TOML file says.
type File struct {
	Experiment string   // a name, or a notebook's path from Dir
	Command    []string // of a program to run it on, or to run twins of
	Dir        string   // the file's folder
	Where      string   // "file:line: " of the experiment or the command, for errors
	Axes       []sweep.Axis
	Flags      []Flag
}

// Flag is a key that stands for a flag.
type Flag struct {
	Name   string
	Values []string
	Where  string // "file:line: "
}

// The keys that a file may have, and those of its tables.
var (
	generalKeys = strings.Fields("experiment traces allow-write repeats params slurm")
	programKeys = strings.Fields("command compare input dt timeout cores diff")
	slurmKeys   = strings.Fields("partition time options jobs-per-task")
	diffKeys    = strings.Fields("threshold tolerance fields periodic until ignore ignore-file tick checksum entity values pattern radix decimal window offset")
)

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

// Read reads a sweep's TOML file. Keys may be in any letter case.
func Read(path string) (f File, err error) {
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
	f.Dir = filepath.Dir(path)
	isProgram := false
	err = s.each(top, slices.Concat(generalKeys, programKeys), func(key string, value any) error {
		isProgram = isProgram || slices.Contains(programKeys, key)
		return f.set(s, key, value)
	})
	switch {
	case err != nil:
	case isProgram && len(f.Command) == 0:
		err = fmt.Errorf("%s: %s are for a program, which needs a command", path, words.List(programKeys))
	case !isProgram && f.Experiment == "":
		err = fmt.Errorf(`%s names no experiment; its first key should be like experiment = "ulp-growth", or command = ["./sim", "{seed}"]`, path)
	}
	return f, err
}

func (f *File) set(s specText, key string, value any) (err error) {
	table, isTable := value.(map[string]any)
	if isTable != (key == "params" || key == "slurm" || key == "diff") {
		return errShape
	}
	addFlag := func(key string, value any) error { return f.addFlag(s, key, value) }
	switch key {
	case "experiment":
		f.Experiment, f.Where = fmt.Sprint(value), s.where(key)
	case "command":
		if _, isList := value.([]any); !isList {
			return fmt.Errorf(`%w: it takes a list with one item for each argument, such as ["./sim", "{seed}"]`, errShape)
		}
		f.Where = s.where(key)
		f.Command, err = asTexts(value)
	case "repeats":
		err = f.addAxis(s, key, value)
	case "params":
		err = f.addAxes(s, "", table)
	case "slurm":
		err = s.each(table, slurmKeys, addFlag)
	case "diff":
		err = s.each(table, diffKeys, addFlag)
	default:
		err = addFlag(key, value)
	}
	return err
}

func (f *File) addFlag(s specText, key string, value any) error {
	values, err := asTexts(value)
	flag := Flag{Name: key, Values: values, Where: s.where(key)}
	for i, text := range values {
		switch {
		case key == "partition" || key == "time": // so that the command line's options, which come later, win
			values[i] = "--" + key + "=" + text
		case (key == "allow-write" || key == "ignore-file") && !filepath.IsAbs(text):
			values[i] = filepath.Join(f.Dir, text)
		}
	}
	if key == "partition" || key == "time" || key == "options" {
		flag.Name = "sbatch"
	}
	f.Flags = append(f.Flags, flag)
	return err
}

// asTexts takes one item, a list, or a table, whose entries become key=value.
func asTexts(value any) (texts []string, err error) {
	switch value := value.(type) {
	case string, int64, float64:
		return []string{fmt.Sprint(value)}, nil
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, fmt.Sprint(key, "=", value[key]))
		}
		return texts, nil
	case []any:
		for _, item := range value {
			more, failed := asTexts(item)
			texts, err = append(texts, more...), cmp.Or(err, failed)
		}
		return texts, err
	}
	return nil, fmt.Errorf("%w: it takes strings or numbers", errShape)
}

// Override puts axes in place of the file's own. seed and replicate replace each other.
func (f *File) Override(axes []sweep.Axis) {
	key := func(a sweep.Axis) string { return strings.Replace(normal(a.Name), "replicate", "seed", 1) }
	f.Axes = append(slices.DeleteFunc(f.Axes, func(old sweep.Axis) bool {
		return slices.ContainsFunc(axes, func(a sweep.Axis) bool { return key(a) == key(old) })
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
	a := sweep.Axis{Name: name, Where: s.where(name)}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			if isList { // its commas are its own
				err = cmp.Or(err, a.Add(item))
			} else {
				err = a.AddList(item)
			}
		case int64, float64, bool:
			a.Values = append(a.Values, fmt.Sprint(item))
		default:
			return a.Errorf("%s takes numbers, booleans or strings, or a list of them", name)
		}
	}
	f.Axes = append(f.Axes, a)
	return err
}
