// Package estimates finds the x86-64 instructions whose results differ between makes of processor: rsqrt and rcp.
package estimates

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
)

// Instruction is one that estimates.
type Instruction struct {
	Name    string
	File    string
	Address uint64
}

// Disassembling all code would take long. So only the bytes before each possible opcode are, which are enough for
// a disassembler to fall into step. No-ops after them bring it into step for the next.
const (
	before  = 96
	after   = 8
	padding = 16
	stride  = before + after + padding
	nop     = 0x90
)

var listed = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\t(v?r(?:sqrt|cp)[ps]s) `)

// Find lists those of some ELF files. It needs objdump.
func Find(ctx context.Context, files []string) (found []Instruction, err error) {
	var candidates []Instruction
	var excerpts []byte
	for _, path := range files {
		eachCandidate(path, func(address uint64, excerpt []byte) {
			candidates = append(candidates, Instruction{File: path, Address: address})
			excerpts = append(excerpts, excerpt...)
		})
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	listing, err := disassemble(ctx, excerpts)
	for _, m := range listed.FindAllSubmatch(listing, -1) {
		at, _ := strconv.ParseInt(string(m[1]), 16, 64) // these are digits
		const longestPrefix = 5
		if start := at % stride; before-longestPrefix <= start && start < before {
			c := candidates[at/stride]
			c.Name = string(m[2])
			found = append(found, c)
		}
	}
	return found, err
}

// eachCandidate visits the bytes 0x52 and 0x53 that follow 0x0F, or a VEX prefix of two or three bytes.
func eachCandidate(path string, visit func(address uint64, excerpt []byte)) {
	f, err := elf.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	for _, p := range executableParts(f) {
		code := slices.Concat(bytes.Repeat([]byte{nop}, before), p.code, bytes.Repeat([]byte{nop}, after))
		for i := before; i < len(code)-after; i++ {
			if code[i]&^1 == 0x52 && (code[i-1] == 0x0F || code[i-2] == 0xC5 || code[i-3] == 0xC4 && code[i-2]&0x1F == 1) {
				visit(p.address+uint64(i-before), slices.Concat(code[i-before:i+after], bytes.Repeat([]byte{nop}, padding)))
			}
		}
	}
}

type part struct {
	address uint64
	code    []byte
}

func executableParts(f *elf.File) (parts []part) {
	for _, s := range f.Sections {
		if f.Machine == elf.EM_X86_64 && s.Flags&elf.SHF_EXECINSTR != 0 {
			code, _ := s.Data() // what cannot be read could not have been run
			parts = append(parts, part{s.Addr, code})
		}
	}
	return parts
}

func disassemble(ctx context.Context, code []byte) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "objdump", "--disassemble-all", "--no-show-raw-insn", "--target=binary", "--architecture=i386:x86-64")
	file, err := os.CreateTemp("", "ulplab-code")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(code)
	if err := cmp.Or(err, file.Close()); err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, file.Name())
	return cmd.Output()
}
