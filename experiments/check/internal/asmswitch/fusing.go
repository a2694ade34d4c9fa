package asmswitch

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var instruction = regexp.MustCompile(`^\s+vf(n?)m(add|sub|addsub)(132|213|231)([sp][sd])\s+([^{#]+),\s*(%[xyz]mm\d+),\s*(%[xyz]mm\d+)\s*(?:#.*)?$`)

// MayFuse reports whether assembly may have an instruction to switch.
func MayFuse(assembly []byte) bool {
	return bytes.Contains(assembly, []byte("vfm")) || bytes.Contains(assembly, []byte("vfnm"))
}

// Fusing returns the fused assembly with a switch at each fused multiply-add, which is unfused while that is off. It leaves those
// that the strict assembly has too, since the source asks for them, as by calling fma.
func Fusing(fused, strict []byte) []byte {
	isAskedFor := map[string]bool{}
	each(strict, func(line, place string) { isAskedFor[place] = isAskedFor[place] || instruction.MatchString(line) })
	widest := "%xmm"
	for _, width := range []string{"%ymm", "%zmm"} {
		if bytes.Contains(fused, []byte(width)) {
			widest = width
		}
	}
	var out bytes.Buffer
	n := 0
	each(fused, func(line, place string) {
		m := instruction.FindStringSubmatch(line)
		if m == nil || isAskedFor[place] {
			fmt.Fprintln(&out, line)
			return
		}
		n++
		writeSwitch(&out, n, line, strings.Join(unfused(m, widest), "\n\t"))
	})
	out.WriteString("\t.section .rodata\n\t.balign 64\n.Lsign_s:\n\t.fill 16, 4, 0x80000000\n.Lsign_d:\n\t.rept 8\n\t.quad 0x8000000000000000\n\t.endr\n")
	return out.Bytes()
}

// unfused returns the instructions that round the product of a match before they add.
func unfused(m []string, widest string) (code []string) {
	isNegated, operation, order, format := m[1] == "n", m[2], m[3], m[4]
	// The digits of the order count the operands as Intel writes them: two factors, and then the term.
	operands := map[byte]string{'1': m[7], '2': m[6], '3': m[5]}
	register, other := operands[min(order[0], order[1])], operands[max(order[0], order[1])] // only the third may be in memory
	result := operands['1']
	spare := 0
	for slices.ContainsFunc(m[5:], func(operand string) bool { return strings.HasSuffix(operand, fmt.Sprint("mm", spare)) }) {
		spare++
	}
	product, saved := fmt.Sprint(result[:4], spare), fmt.Sprint(widest, spare)
	add := func(format string, args ...any) { code = append(code, fmt.Sprintf(format, args...)) }

	add("vmovups %s, -64(%%rsp)", saved)
	add("vmul%s %s, %s, %s", format, other, register, product)
	if isNegated {
		add("vxorps .Lsign_%c(%%rip), %s, %[2]s", format[1], product)
	}
	add("v%s%s %s, %s, %[4]s", operation, format, operands[order[2]], product)
	if format[0] == 's' { // the other lanes stay as they are
		add("vmov%s %s, %s, %[3]s", format, product, result)
	} else {
		add("vmovaps %s, %s", product, result)
	}
	add("vmovups -64(%%rsp), %s", saved)
	return code
}
