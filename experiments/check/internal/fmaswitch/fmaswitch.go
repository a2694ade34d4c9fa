// Package fmaswitch puts each fused multiply-add of amd64 assembly behind a two-byte jump, which leads to
// the instruction or to a multiplication and an addition. One byte in the linked file then chooses.
package fmaswitch

import (
	"bytes"
	"debug/elf"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Options are those that the assembly has to be compiled with. The unfused code saves a
// register just below the stack pointer, and link-time optimisation leaves no instructions to find.
var Options = []string{"-mno-red-zone", "-fno-lto"}

// symbol starts the names of the jumps.
const symbol = "ulplab_fma_"

var (
	instruction = regexp.MustCompile(`^\s+vf(n?)m(add|sub|addsub)(132|213|231)([sp][sd])\s+([^{#]+),\s*(%[xyz]mm\d+),\s*(%[xyz]mm\d+)\s*(?:#.*)?$`)
	fileLine    = regexp.MustCompile(`^\s+\.file\s+(\d+)\s+(.*)`)
	locLine     = regexp.MustCompile(`^\s+\.loc\s+(\d+)\s+(\d+\s+\d+)`)
)

// HasAny reports whether assembly may have an instruction to switch.
func HasAny(assembly []byte) bool {
	return bytes.Contains(assembly, []byte("vfm")) || bytes.Contains(assembly, []byte("vfnm"))
}

// each calls visit for each line, with the place in the source that it comes from.
func each(assembly []byte, visit func(line, place string)) {
	files, place := map[string]string{}, ""
	for line := range strings.Lines(string(assembly)) {
		line = strings.TrimSuffix(line, "\n")
		file, loc := fileLine.FindStringSubmatch(line), locLine.FindStringSubmatch(line)
		if file != nil {
			files[file[1]] = file[2]
		}
		if loc != nil {
			place = files[loc[1]] + " " + loc[2]
		}
		visit(line, place)
	}
}

// Rewrite returns the fused assembly with a switch at each instruction, all set to unfused. It leaves those
// that the strict assembly has too, since the source asks for them, as by calling fma.
func Rewrite(fused, strict []byte) []byte {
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
		const format = "%[1]s%[2]d:\n\t.byte 0xEB, .Lunfused%[2]d - .Lfused%[2]d\n.Lfused%[2]d:\n%[3]s\n\tjmp .Lswitched%[2]d\n.Lunfused%[2]d:\n\t%[4]s\n.Lswitched%[2]d:\n"
		fmt.Fprintf(&out, format, symbol, n, line, strings.Join(unfused(m, widest), "\n\t"))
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

// Switch is a jump in a linked file.
type Switch struct {
	Address uint64
	Offset  int64 // in the file, of the byte that chooses
	Unfused byte  // its value for the unfused code
}

// Fused is the value of a switch's byte for the fused instruction, which follows the jump.
const Fused = 0

// Find lists the switches of an executable or a shared library.
func Find(path string) (switches []Switch, err error) {
	f, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	symbols, err := f.Symbols()
	for _, s := range symbols {
		if !strings.HasPrefix(s.Name, symbol) || int(s.Section) >= len(f.Sections) {
			continue
		}
		section := f.Sections[s.Section]
		at := int64(s.Value-section.Addr) + 1
		var distance [1]byte
		_, err := section.ReadAt(distance[:], at)
		if err != nil {
			return nil, err
		}
		switches = append(switches, Switch{s.Value, int64(section.Offset) + at, distance[0]})
	}
	return switches, err
}
