package sweepfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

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
