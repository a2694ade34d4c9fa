// Package symbols turns addresses in native code into lines of source.
package symbols

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Frames is the functions that an address is in, each with its line: the innermost first, and then those
// that it is inlined in. Without debug information there is one, which has no position.
type Frames []inquiry.Place

var (
	addressLine = regexp.MustCompile(`(?m)^0x[0-9a-f]+\n`)
	frameLines  = regexp.MustCompile(`(?m)^(.*)\n(.*):(\d+|\?)(?: \(discriminator \d+\))?$`)
	fortranName = regexp.MustCompile(`^__\w+_MOD_(\w+)$|^(\w*[^_\W])__?$`)
)

// Lookup returns the frames of each address in an executable or a shared library. Its error wraps [inquiry.ErrUndecided].
func Lookup(ctx context.Context, file string, addresses []uint64) ([]Frames, error) {
	var input strings.Builder
	for _, address := range addresses {
		// At first, addr2line calls a static C++ function by the nearest symbol, and not by its own name.
		fmt.Fprintf(&input, "%#x\n%#[1]x\n", address)
	}
	cmd := exec.CommandContext(ctx, "addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", file)
	cmd.Stdin = strings.NewReader(input.String())
	printed, err := cmd.Output()
	answers := addressLine.Split(string(printed), -1)[1:]
	if err != nil || len(answers) != 2*len(addresses) {
		return nil, fmt.Errorf("%w: addr2line, of GNU binutils, is missing or cannot read %s", inquiry.ErrUndecided, filepath.Base(file))
	}
	all := make([]Frames, len(addresses))
	for i := range all {
		for _, m := range frameLines.FindAllStringSubmatch(answers[2*i+1], -1) {
			frame := inquiry.Place{What: FunctionName(strings.TrimPrefix(m[1], "??"), m[2])}
			line, _ := strconv.Atoi(m[3]) // "?" is 0
			if line > 0 {
				frame.Position = inquiry.Position{File: filepath.Clean(m[2]), Line: line}
			}
			all[i] = append(all[i], frame)
		}
		if all[i] == nil {
			all[i] = Frames{{}}
		}
	}
	return all, nil
}

// FunctionName takes gfortran's decoration off the symbol of a function in a source file.
func FunctionName(symbol, file string) string {
	m := fortranName.FindStringSubmatch(symbol)
	if m == nil || !strings.HasPrefix(strings.ToLower(filepath.Ext(file)), ".f") {
		return symbol
	}
	return m[1] + m[2]
}

// OwnFirst leaves out the wrappers that were inlined from a standard library, if a frame is in the current folder.
func (frames Frames) OwnFirst() Frames {
	isOwn := func(p inquiry.Place) bool { return p.Line > 0 && !filepath.IsAbs(inquiry.ShortPath(p.File)) }
	return frames[max(slices.IndexFunc(frames, isOwn), 0):]
}

// Describe gives a finding the innermost line, its text and function, and the frames around it.
func (frames Frames) Describe(f *inquiry.Finding) {
	f.Position, f.Function = frames[0].Position, frames[0].What
	if f.Line == 0 {
		return
	}
	f.Frames = frames
	text, _ := os.ReadFile(f.File) // the number has to do for a file that is gone
	lines := strings.Split(string(text), "\n")
	if f.Line <= len(lines) {
		f.Source = strings.ToValidUTF8(strings.TrimSpace(lines[f.Line-1]), "?")
	}
}
