package prebuilt

import (
	"context"
	"fmt"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// variation is a leg that needs no build.
type variation struct {
	name     string
	varies   string    // completes "Varied:"
	how      string    // completes "the same, with"
	language *language // that the program must have, or nil
	prepare  preparation
	suspect  func(pair) inquiry.Suspect
	// These two are as in [inquiry.Target].
	pins      []string
	ifItFails string
}

// preparation gives a target its settings and its evidence, or else the reason why it cannot run.
type preparation func(context.Context, *Toolchain, *inquiry.Target) error

// pair is a leg that differs, and the reference.
type pair struct {
	*Toolchain
	reference, subject *inquiry.Subject
}

const estimatesLeg = "other-estimates"

var variations = []variation{
	{
		name: LibmLeg, varies: "the maths library", how: "each inexact result of the maths library one ULP off",
		prepare: preloading("libm", "one ULP was added to or taken from %s", "result", "it got no inexact result from the C maths library"),
		suspect: searchingCalls(inquiry.MathLibrary, "Moving the results of %s by one ULP"),
	},
	{
		name: "other-libc", varies: "rand and qsort", how: "another sequence from rand, and ties in another order from qsort",
		prepare: preloading("libc", "%s went another way", "call", "it called neither rand nor qsort"),
		suspect: searchingCalls(inquiry.StandardLibrary, "Giving %s what another C library may do"),
	},
	// The two fillings are large numbers of either sign, as a float, a double and an integer. A test such as x < 0 tells only one from zero.
	heapVariation("heap-filled", "fresh heap memory filled with the byte 0x5A", filledWith(0x5A)),
	heapVariation("heap-negative", "fresh heap memory filled with the byte 0xDA", filledWith(0xDA)),
	heapVariation(fallingLeg, "falling addresses from malloc", filledWith(0), falls+"1", "PYTHONMALLOC=malloc"),
	{
		name: estimatesLeg, varies: "the processor's estimates", how: "the reciprocals and square roots that qemu estimates",
		prepare: prepareEstimates, suspect: suspectEstimates,
	},
	{
		name: "java-math", varies: "Java's Math", how: noIntrinsics, language: java,
		prepare: javaOptions("-XX:+UnlockDiagnosticVMOptions " + noIntrinsics),
		suspect: shown(inquiry.Finding{Kind: inquiry.MathLibrary, Evidence: "Taking away the JVM's own code for Math's functions", Advice: java.mathAdvice}),
	},
	{
		name: "java-hashes", varies: "Java's identity hashes", how: "identity hashes that count up", language: java,
		prepare: javaOptions(identityHashes + "3"), suspect: shown(java.hashes.finding), pins: java.hashes.pinned(),
	},
	{
		name: "node-math", varies: "JavaScript's Math", how: "each inexact result of Math one ULP off", language: node,
		prepare: prepareNodeMath, suspect: searchingCalls(inquiry.MathLibrary, "Moving the results of %s by one ULP"),
	},
	{
		name: "python-hashes", varies: "Python's hash seed", how: otherHashSeed, language: python,
		prepare: setting(otherHashSeed), suspect: shown(python.hashes.finding),
	},
}

const (
	noIntrinsics  = "-XX:-UseLibmIntrinsic"
	otherHashSeed = "PYTHONHASHSEED=2718281"
)

// setting is for a variable that the program's runtime always reads.
func setting(variable string) preparation {
	return func(_ context.Context, _ *Toolchain, target *inquiry.Target) error {
		target.Program.Env = []string{variable}
		return nil
	}
}

// shown is for a leg that is itself the experiment. The finding's evidence is the subject of a sentence.
func shown(f inquiry.Finding) func(pair) inquiry.Suspect {
	return func(p pair) inquiry.Suspect { return shownByLeg{p, f} }
}

type shownByLeg struct {
	pair
	finding inquiry.Finding
}

func (s shownByLeg) Name() string { return s.subject.Name }

func (shownByLeg) Offer(context.Context) ([]inquiry.Lineup, error) { return nil, nil }

func (s shownByLeg) Blame(context.Context, []inquiry.Culprit) error {
	f, d := s.finding, s.subject.Left
	f.Legs, f.Tick, f.Evidence = []string{s.subject.Name}, d.First, fmt.Sprintf("%s changes the output %s.", f.Evidence, d.When())
	s.explain(f)
	return nil
}

// explain adds the findings that account for the subject's difference.
func (p pair) explain(findings ...inquiry.Finding) {
	p.Findings = append(p.Findings, findings...)
	p.subject.Left = runs.Difference{}
}
