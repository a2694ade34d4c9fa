// Package asmswitch puts single instructions of amd64 assembly behind a two-byte jump, which leads to one of two
// forms of them. One byte in the linked file then chooses, so that a trial needs no build.
package asmswitch

import (
	"debug/elf"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// Options are those that the assembly has to be compiled with. A switch may save a
// register just below the stack pointer, and link-time optimisation leaves no instructions to find.
var Options = []string{"-mno-red-zone", "-fno-lto"}

// symbol starts the names of the jumps.
const symbol = "ulplab_switch_"

var (
	fileLine = regexp.MustCompile(`^\s+\.file\s+(\d+)\s+(.*)`)
	locLine  = regexp.MustCompile(`^\s+\.loc\s+(\d+)\s+(\d+\s+\d+)`)
)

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

// writeSwitch writes one that is off.
func writeSwitch(out io.Writer, n int, on, off string) {
	const format = "%[1]s%[2]d:\n\t.byte 0xEB, .Loff%[2]d - .Lon%[2]d\n.Lon%[2]d:\n%[3]s\n\tjmp .Lswitched%[2]d\n.Loff%[2]d:\n\t%[4]s\n.Lswitched%[2]d:\n"
	fmt.Fprintf(out, format, symbol, n, on, off)
}

// Switch is a jump in a linked file.
type Switch struct {
	Address uint64
	Offset  int64 // in the file, of the byte that chooses
	Off     byte  // its value for the second form
}

// On is the value of a switch's byte for the first form, which follows the jump.
const On = 0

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
