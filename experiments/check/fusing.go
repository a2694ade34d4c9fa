package check

import (
	"context"
	"fmt"
	"slices"
)

// fusing turns fusing off in the user's packages. Where that changes the output,
// it finds the lines.
func (in *investigation) fusing(ctx context.Context) error {
	changes, err := in.alter(ctx, func(s *subject) (variant, bool) { return s.variant.with(fmaFlag.listing), s.platform.fuses })
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(ch change) bool { return !ch.effect.changed() })
	var affected []string
	for _, ch := range changes {
		affected = append(affected, ch.Name)
	}
	agreement := ""
	if cured := in.cured(); len(cured) > 0 {
		agreement = fmt.Sprintf(" With fusing off, %s.", in.agreement(cured))
	}
	var known []position
	for _, ch := range changes {
		sites, err := in.sites(ctx, ch.subject, fmaFlag, ch.printed)
		if err != nil {
			return err
		}
		found, complete, err := in.bisect(ctx, ch.subject, fmaFlag, slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return slices.Contains(known, s.position) }))
		if err != nil {
			return err
		}
		for _, c := range found {
			known = append(known, c.position)
		}
		if len(found) > 0 {
			named := slices.DeleteFunc(sites, func(s *site) bool { return !slices.Contains(known, s.position) })
			if err := in.blameFusing(ctx, ch.subject, found, named, agreement); err != nil {
				return err
			}
		}
		if !complete {
			break
		}
	}
	if len(changes) > 0 && len(known) == 0 {
		in.result.Causes = append(in.result.Causes, Cause{
			Kind: FMA, Legs: affected, Tick: changes[0].effect.first, Advice: fusingAdvice,
			Evidence: fmt.Sprintf("Turning fusing off changes the output of %s %s.%s No line was found.", changes[0].Name, changes[0].effect.when(), agreement),
		})
	}
	return nil
}

const fusingAdvice = "An explicit conversion rounds a product, so that it cannot be fused with the addition that uses it."

// blameFusing adds a cause for each culprit. named has all the lines known to matter on s.
func (in *investigation) blameFusing(ctx context.Context, s *subject, found []culprit, named []*site, agreement string) error {
	mended, proven, err := in.mend(ctx, s, named)
	if err != nil {
		return err
	}
	for _, c := range found {
		subject := "Fusing this line alone"
		if !c.alone {
			subject = "Fusing this line, along with others,"
		}
		cause := in.causeAt(FMA, c)
		cause.Legs, cause.Advice = []string{s.Name}, fusingAdvice
		if p, ok := mended[c.position]; ok {
			cause.Source, cause.Fix = p.source, p.fix
		}
		cause.Evidence = fmt.Sprintf("%s changes the output of %s %s.%s", subject, s.Name, c.effect.when(), agreement)
		switch {
		case cause.Fix == "":
			cause.Advice += " No mended line could be written here: the type cannot be named in this file, or the product is complex and has to be written out in its parts."
		case proven:
			cause.Advice += fmt.Sprintf(" A copy with the lines mended as shown gave the unfused output on %s.", s.Name)
		default:
			cause.Advice += " That the mended lines are enough was not shown."
		}
		in.result.Causes = append(in.result.Causes, cause)
	}
	return nil
}

// libraryFusing turns fusing off in the rest of the standard library, as in the
// runtime's complex division.
func (in *investigation) libraryFusing(ctx context.Context) error {
	off := func(p goPackage) string {
		if !p.Standard {
			return ""
		}
		return unfused
	}
	changes, err := in.alter(ctx, func(s *subject) (variant, bool) { return s.variant.with(off), s.platform.fuses })
	if cured := in.cured(); err == nil && len(cured) > 0 {
		first := changes[slices.IndexFunc(changes, func(ch change) bool { return ch.Name == cured[0] })].before
		in.result.Causes = append(in.result.Causes, Cause{
			Kind: FMA, Legs: cured, Tick: first.first,
			Evidence: fmt.Sprintf("With fusing off in the standard library too, %s. The line is not in your packages.", in.agreement(cured)),
			Advice:   "Look for complex division, and for floats that pass through the standard library.",
		})
	}
	return err
}

const unfused = "-d=" + string(fmaFlag) + "=qn"
