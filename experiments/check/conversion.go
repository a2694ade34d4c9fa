package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/ulplab/ulplab/internal/words"
)

// conversions changes what out-of-range conversions give in the reference, which
// the compiler can do on amd64. A change in the output proves that one reaches it.
// It is a cause if a platform splits at that very tick, or agrees once such
// conversions give 0 everywhere; but not if the split then stays where it was.
func (in *investigation) conversions(ctx context.Context) error {
	found, err := in.outOfRange(ctx)
	if err != nil || len(found) == 0 {
		return err
	}
	changes, err := in.levelConversions(ctx, found)
	levelled := err == nil
	if errors.Is(err, errUndecided) {
		for _, s := range in.everyone() {
			changes = append(changes, change{subject: s, before: s.left})
		}
	} else if err != nil {
		return err
	}
	var explained []*subject
	for _, c := range found {
		cause := in.causeAt(Conversion, c)
		for _, ch := range changes[1:] {
			matches := ch.before.sameStart(c.effect) && ch.platform.arch != "amd64" && !(levelled && ch.left.sameStart(ch.before))
			onlyCure := !ch.left.changed() && !slices.ContainsFunc(found, func(other culprit) bool { return ch.before.sameStart(other.effect) })
			if matches || onlyCure {
				cause.Legs, explained = append(cause.Legs, ch.Name), append(explained, ch.subject)
			}
		}
		if len(cause.Legs) == 0 {
			in.note("A conversion at %s:%d is out of range, and changes the output %s. It was not shown to be why a platform first splits.", cause.File, cause.Line, c.effect.when())
			continue
		}
		cause.Evidence = fmt.Sprintf("Changing what this line gives for a float out of range changes the output of %s %s.", in.reference.Name, c.effect.when())
		if cured := in.cured(); len(cured) > 0 {
			cause.Evidence += fmt.Sprintf(" With such conversions giving 0 everywhere, %s.", in.agreement(cured))
		} else {
			cause.Evidence += fmt.Sprintf(" That is where it splits from %s.", words.List(cause.Legs))
		}
		cause.Advice = "Go leaves the result to the machine. Clamp the float to the integer's range first, and decide what a NaN becomes."
		in.result.Causes = append(in.result.Causes, cause)
	}
	in.subjects = slices.DeleteFunc(in.subjects, func(s *subject) bool { return !levelled && slices.Contains(explained, s) })
	return nil
}

func (in *investigation) outOfRange(ctx context.Context) ([]culprit, error) {
	if in.reference.platform.arch != "amd64" {
		return nil, fmt.Errorf("%w: it needs an amd64 machine", errUndecided)
	}
	listed := *in.reference
	listed.variant = listed.variant.with(convertFlag.listing)
	_, printed, err := in.experiment(ctx, &listed, listed.variant)
	if err != nil {
		return nil, err
	}
	sites, err := in.sites(ctx, &listed, convertFlag, printed)
	if err != nil {
		return nil, err
	}
	found, _, err := in.bisect(ctx, &listed, convertFlag, sites)
	return found, err
}

// levelConversions makes the culprits' conversions give 0 when out of range, on a copy.
func (in *investigation) levelConversions(ctx context.Context, found []culprit) (_ []change, err error) {
	source, edits := in.source(ctx), map[string][]insertion{}
	for _, c := range found {
		guards := source.files[c.file].guards(c.line)
		if len(guards) == 0 {
			return nil, errUndecided
		}
		edits[c.file] = append(edits[c.file], guards...)
	}
	overlay := map[string]string{}
	maps.Copy(overlay, in.reference.variant.overlay)
	for path, list := range edits {
		overlay[path], err = in.builder.write(source.files[path].edited(list))
		if err != nil {
			return nil, err
		}
	}
	return in.alter(ctx, func(s *subject) (variant, bool) {
		v := s.variant
		v.overlay = overlay
		return v, true
	})
}

// guards returns what to insert around the floats that a line converts to integers.
func (f sourceFile) guards(line int) (list []insertion) {
	if f.text == nil {
		return nil
	}
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok || f.place(call.Lparen).Line != line || !f.info.Types[call.Fun].IsType() || f.info.Types[call].Value != nil {
			return true
		}
		to, _ := f.info.TypeOf(call).Underlying().(*types.Basic)
		from, _ := f.info.TypeOf(call.Args[0]).Underlying().(*types.Basic)
		if to == nil || from == nil || to.Info()&types.IsInteger == 0 || from.Info()&types.IsFloat == 0 {
			return true
		}
		bits := 8 * types.SizesFor("gc", "386").Sizeof(to) // the least that it has anywhere
		inRange := fmt.Sprintf("v >= -0x1p%d && v < 0x1p%[1]d", bits-1)
		if to.Info()&types.IsUnsigned != 0 {
			inRange = fmt.Sprintf("v > -1 && v < 0x1p%d", bits)
		}
		list = append(list, f.around(call.Args[0], "func(v float64) float64 { if "+inRange+" { return v }; return 0 }(float64(", "))")...)
		return true
	})
	return list
}
