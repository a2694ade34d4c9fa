package asmswitch

import (
	"bytes"
	"fmt"
	"regexp"
)

var truncation = regexp.MustCompile(`^\s+v?cvtts[sd]2si[lq]?\s+[^#]+,\s*(%\w+)\s*(?:#.*)?$`)

// Conversions returns assembly with a switch at each conversion of a float to an integer, or nil if it has none. Out
// of range, x86 gives the least integer. With its switch on, a conversion gives the greatest instead.
func Conversions(assembly []byte) []byte {
	var out bytes.Buffer
	n := 0
	each(assembly, func(line, _ string) {
		m := truncation.FindStringSubmatch(line)
		if m == nil {
			fmt.Fprintln(&out, line)
			return
		}
		n++
		const flip = "%s\n\tpushfq\n\tcmp $1, %s\n\tjno .Linrange%d\n\tnot %[2]s\n.Linrange%[3]d:\n\tpopfq" // only the least overflows
		writeSwitch(&out, n, fmt.Sprintf(flip, line, m[1], n), line)
	})
	if n == 0 {
		return nil
	}
	return out.Bytes()
}
