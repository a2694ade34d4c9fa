package prebuilt

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/estimates"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/experiments/check/internal/symbols"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// cryptography keeps tables among its instructions, which would be taken for any of those.
var cryptography = regexp.MustCompile(`^lib(crypto|ssl|gcrypt|gnutls|nettle)\b`)

// prepareEstimates spares a program the emulator unless it has an instruction that estimates.
func prepareEstimates(ctx context.Context, t *Toolchain, target *inquiry.Target) (err error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		target.Reason, target.Remedy = "it needs x86-64 Linux", "run the check there"
		return nil
	}
	files := slices.DeleteFunc(slices.Clone(t.code.files), func(path string) bool {
		isRuntime := func(l *language) bool { return l.isRuntime(path) } // whose language has no estimates
		return slices.ContainsFunc(languages, isRuntime) || cryptography.MatchString(filepath.Base(path))
	})
	t.estimates, err = estimates.Find(ctx, files)
	qemu := runs.Qemu("x86_64")
	var names []string
	for _, e := range t.estimates {
		names = append(names, e.Name+" in "+filepath.Base(e.File))
	}
	found := words.Some(slices.Compact(names))
	switch {
	case err != nil:
		target.Reason, target.Remedy = "it needs objdump, to look for instructions that estimate", "install GNU binutils"
	case len(names) == 0:
		target.Foregone = &inquiry.Evidence{Reach: inquiry.Idle, Text: "its code has no instruction that estimates, such as rsqrtps"}
	case qemu == "":
		target.Reason, target.Remedy = "the program has "+found+", but qemu-x86_64 is not on PATH", "install qemu-user-static"
	case !t.code.isAlone:
		const format = "the program has %s, but qemu cannot run it through a script or a launcher"
		target.Foregone = &inquiry.Evidence{Reach: inquiry.Unreached, Text: fmt.Sprintf(format, found), Remedy: "put the executable itself after --"}
	default:
		target.Emulated, target.Program.Emulator = true, []string{qemu, "-cpu", "max"}
		target.IfItFails = "build it for a processor with no more than AVX2, which is all that qemu has"
		target.Evidence = func(launch.Ending) inquiry.Evidence { return inquiry.Evidence{Text: "qemu stood in for " + found} }
	}
	return ctx.Err()
}

type otherEstimates struct{ shownByLeg }

func suspectEstimates(p pair) inquiry.Suspect {
	return otherEstimates{shownByLeg{p, inquiry.Finding{
		Kind: inquiry.Estimate, Evidence: "The program has instructions that only estimate, and running it on an emulated processor",
		Advice: "Each make of processor has its own table for rsqrt and rcp, and a step of Newton's method does not hide that. Divide by sqrt instead. " +
			"With fast-math, the compiler puts them in by itself.",
	}}}
}

// Blame lists the lines that have such an instruction.
func (o otherEstimates) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	const most = 50
	for _, e := range o.estimates[:min(len(o.estimates), most)] {
		frames, err := symbols.Lookup(ctx, e.File, []uint64{e.Address})
		if err != nil {
			break
		}
		place := inquiry.Place{What: e.Name, Position: frames[0].OwnFirst()[0].Position}
		if place.Line > 0 && !slices.Contains(o.finding.Candidates, place) {
			o.finding.Candidates = append(o.finding.Candidates, place)
		}
	}
	return o.shownByLeg.Blame(ctx, culprits)
}
