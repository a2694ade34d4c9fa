package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

func names(legs []*leg) (list []string) {
	for _, l := range legs {
		list = append(list, l.Name)
	}
	return list
}

func (c *checker) differing(roles ...role) []*leg {
	return slices.DeleteFunc(c.withRole(roles...), func(l *leg) bool { return !l.diff.diverged })
}

// explain finds the causes of the differences.
func (c *checker) explain(ctx context.Context) error {
	if varying := c.varying(); len(varying) > 0 {
		l := varying[0]
		cause := Cause{
			Kind: RunToRun, Legs: []string{l.Name}, Tick: l.diff.first,
			Evidence: fmt.Sprintf("Two runs of %s, with the same program, arguments and settings, differ %s.", l.Name, l.diff.when()),
			Advice:   "Look for iteration over a map or hash table, a clock, an unseeded generator, an address or uninitialised memory. If what differs is only incidental, --ignore leaves it out.",
		}
		if reference := c.legs[0]; l.role == workersLeg && reference.Outcome == Agrees {
			cause.Evidence += fmt.Sprintf(" All %d runs with %s agree.", reference.Runs, words.Count(c.Workers[0], "worker"))
			cause.Advice = "Look for a data race, or for results that are gathered in the order in which workers finish."
		}
		c.result.Causes = append(c.result.Causes, cause)
		return nil
	}
	suspects, err := c.explainWorkers(ctx, c.differing(platformLeg))
	if err != nil {
		return err
	}
	unexplained := slices.DeleteFunc(slices.Clone(suspects), func(l *leg) bool { return !l.failed })
	if sound := slices.DeleteFunc(suspects, func(l *leg) bool { return l.failed }); len(sound) > 0 {
		left, err := c.investigate(ctx, sound)
		unexplained = append(unexplained, left...)
		if err != nil {
			return err
		}
	}
	for _, l := range append(unexplained, c.differing(ownLeg)...) {
		c.admit(ctx, l)
	}
	return nil
}

// explainWorkers returns the platforms that the number of workers does not account for.
func (c *checker) explainWorkers(ctx context.Context, platforms []*leg) (rest []*leg, err error) {
	legs := c.differing(workersLeg)
	if len(legs) == 0 {
		return platforms, nil
	}
	first := legs[0]
	cause := Cause{
		Kind: Workers, Legs: names(legs), Tick: first.diff.first,
		Evidence: fmt.Sprintf("With %s the output differs from that with %d, %s.", words.Count(first.program.workers, "worker"), c.Workers[0], first.diff.when()),
		Advice:   "Split work into chunks of a fixed size and combine them in a fixed order, or use an exact sum such as sim/sum's.",
	}
	if first.program.oneCore {
		cause.Evidence = fmt.Sprintf("When the program sees only one core its output differs, %s.", first.diff.when())
	}
	if !first.failed {
		cause.Evidence += fmt.Sprintf(" Each side repeats itself, in %d and %d runs.", first.Runs, c.legs[0].Runs)
	}
	for _, l := range platforms {
		matched := false
		for i := 0; l.program.wasm && i < len(legs) && !matched; i++ { // it has one core
			d, err := c.compare(ctx, legs[i].out, l.out)
			matched = !d.changed()
			if err != nil {
				return nil, err
			}
		}
		if matched {
			cause.Legs = append(cause.Legs, l.Name)
		} else {
			rest = append(rest, l)
		}
	}
	c.result.Causes = append(c.result.Causes, cause)
	return rest, nil
}

// admit says that a leg's difference has no shown cause. Legs that differ from
// the same tick share an entry.
func (c *checker) admit(ctx context.Context, l *leg) {
	causes := &c.result.Causes
	i := slices.IndexFunc(*causes, func(known Cause) bool { return known.Kind == Platform && known.Tick == l.diff.first })
	if i < 0 {
		i, *causes = len(*causes), append(*causes, Cause{Kind: Platform, Tick: l.diff.first})
	}
	cause := &(*causes)[i]
	cause.Legs = append(cause.Legs, l.Name)
	cause.Evidence = fmt.Sprintf("The output of %s differs from that of %s, %s. The cause was not shown.", words.List(cause.Legs), c.legs[0].Name, l.diff.when())
	if slices.ContainsFunc((*causes)[:i], func(other Cause) bool { return other.Kind != Platform && slices.Contains(other.Legs, l.Name) }) {
		cause.Evidence += " A difference remains with the causes above taken away."
	}
	if l.role != platformLeg {
		return
	}
	if l.platform.trait != "" {
		cause.Advice += fmt.Sprintf(" On %s %s.", l.Name, l.platform.trait)
	}
	if own := c.ownSources(ctx, l); len(own) > 0 && !strings.Contains(cause.Advice, words.Some(own)) {
		cause.Advice += fmt.Sprintf(" On %s other source files are built for %s.", l.Name, words.Some(own))
	}
	cause.Advice = strings.TrimSpace(cause.Advice)
}

// ownSources lists the packages that have files of their own for a leg's platform, or for the native one.
func (c *checker) ownSources(ctx context.Context, l *leg) (paths []string) {
	here, _ := c.builder.packages(ctx, c.legs[0].platform) // both have been built
	there, _ := c.builder.packages(ctx, l.platform)
	files := func(p goPackage) []string { return slices.Concat(p.GoFiles, p.CgoFiles, p.SFiles) }
	for _, p := range there {
		if !p.Standard && !slices.ContainsFunc(here, func(q goPackage) bool { return q.ImportPath == p.ImportPath && slices.Equal(files(p), files(q)) }) {
			paths = append(paths, p.ImportPath)
		}
	}
	return paths
}
