package sweep

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/internal/words"
)

// The keys of a TOML file that describe a program, and those of its table diff.
var (
	programKeys = []string{"command", "input", "dt", "timeout", "cores", "diff"}
	diffKeys    = strings.Fields("threshold tolerance fields periodic until ignore ignore-file tick checksum entity values pattern radix decimal window offset")
)

func (s specText) setProgram(p *program.Program, key string, value any) (err error) {
	switch key {
	case "command":
		_, isList := value.([]any)
		if !isList {
			return fmt.Errorf(`%w: it takes a list with one item for each argument, such as ["./sim", "{seed}"]`, errShape)
		}
		p.Command, err = asTexts(value)
	case "input":
		p.Inputs, err = asTexts(value)
	case "dt":
		p.Dt, err = asNumber[float64](value)
	case "timeout":
		p.Timeout, err = asDuration(value)
	case "cores":
		p.Cores = fmt.Sprint(value)
	case "diff":
		err = s.each(value.(map[string]any), diffKeys, func(key string, value any) error { return setDiff(p, key, value) })
	}
	return err
}

func setDiff(p *program.Program, key string, value any) (err error) {
	d := &p.Diff
	lists := map[string]*[]string{
		"fields": &d.Fields, "ignore": &d.Ignore, "tick": &d.Tick, "checksum": &d.Checksum, "entity": &d.Entity, "values": &d.Values,
	}
	switch key {
	case "threshold":
		d.Threshold, err = asNumber[float64](value)
	case "tolerance":
		d.Tolerance, err = asNumber[float64](value)
	case "until":
		d.Until = new(float64)
		*d.Until, err = asNumber[float64](value)
	case "ignore-file":
		path := fmt.Sprint(value)
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Dir, path)
		}
		d.IgnoreFiles = []string{path}
		d.MayIgnore, err = logs.ReadIgnoreFile(path)
	case "radix":
		d.Radix, err = asNumber[int](value)
	case "window":
		d.Window, err = asNumber[int](value)
	case "offset":
		d.Offset, err = asNumber[int64](value)
	case "pattern":
		d.Pattern = fmt.Sprint(value)
	case "decimal":
		d.Decimal = fmt.Sprint(value)
	case "periodic":
		d.Periodic, err = asLengths(value)
	default:
		*lists[key], err = asTexts(value)
	}
	return err
}

// asTexts takes a list, or one item.
func asTexts(value any) (texts []string, err error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item.(type) {
		case string, int64, float64:
			texts = append(texts, fmt.Sprint(item))
		default:
			return nil, fmt.Errorf("%w: it takes a list of strings", errShape)
		}
	}
	return texts, nil
}

func asNumber[N int | int64 | float64](value any) (N, error) {
	switch n := value.(type) {
	case int64:
		return N(n), nil
	case float64:
		if float64(N(n)) == n {
			return N(n), nil
		}
	}
	return 0, fmt.Errorf("%w: it takes a number", errShape)
}

func asDuration(value any) (time.Duration, error) {
	d, ok := words.ParseDuration(fmt.Sprint(value))
	if !ok {
		return 0, fmt.Errorf(`%w: it takes seconds, or a time such as "10m"`, errShape)
	}
	return d, nil
}

func asLengths(value any) (map[string]float64, error) {
	table, isTable := value.(map[string]any)
	lengths := map[string]float64{}
	for field, item := range table {
		length, err := asNumber[float64](item)
		lengths[field], isTable = length, isTable && err == nil
	}
	if !isTable {
		return nil, fmt.Errorf("%w: it takes a table such as {x = 10, y = 10}", errShape)
	}
	return lengths, nil
}

// quoteNumbers makes strings of the numbers in a sound TOML text that reach a program, so that 1.10 does not become 1.1.
func quoteNumbers(text []byte) []byte {
	var parser unstable.Parser
	var quoted []byte
	done := 0
	var quote func(n *unstable.Node)
	quote = func(n *unstable.Node) {
		if n.Kind == unstable.Integer || n.Kind == unstable.Float {
			at := parser.Range(n.Data)
			quoted = fmt.Appendf(append(quoted, text[done:at.Offset]...), "%q", bytes.ReplaceAll(n.Data, []byte("_"), nil))
			done = int(at.Offset + at.Length)
		}
		for children := n.Children(); children.Next(); {
			quote(children.Node())
		}
	}
	table := ""
	for parser.Reset(text); parser.NextExpression(); {
		e := parser.Expression()
		key := e.Key()
		key.Next()
		first := normal(string(key.Node().Data))
		if e.Kind != unstable.KeyValue {
			table = first
		} else if slices.Contains([]string{"params", "command", "input"}, cmp.Or(table, first)) {
			quote(e.Value())
		}
	}
	return append(quoted, text[done:]...)
}
