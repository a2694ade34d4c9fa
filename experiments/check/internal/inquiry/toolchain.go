package inquiry

import (
	"context"

	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/launch"
)

// Toolchain builds the legs of a check from the user's source, and knows what to suspect in them.
type Toolchain interface {
	// Targets lists the ways to build and run the program, the native one first.
	Targets() []Target
	// Build returns the executable of a target, built with some further settings in the
	// environment. Its complaint about the source is a [*BuildError].
	Build(ctx context.Context, target string, env []string) (Built, error)
	// Force runs a native leg with the choices that the language leaves open forced one way and
	// another, and adds a finding for each that matters. If any does, later builds have all pinned.
	Force(ctx context.Context, leg runs.Side) (Forced, error)
	// Unsteady completes the finding about a native leg whose repeats differ, and adds it.
	Unsteady(ctx context.Context, leg runs.Side, f Finding) error
	// Parallel looks for the lines through which a leg with more workers differs. If it finds any, it adds the finding at each.
	Parallel(ctx context.Context, reference, leg runs.Side, f Finding) (found bool, err error)
	// WorkersAdvice says, in the program's language, how to get one result from any number of workers.
	WorkersAdvice() string
	// Suspects lists the causes to look for, in order. The subjects are named after their targets.
	Suspects(reference *Subject, subjects []*Subject) []Suspect
	// Hint adds to the finding about targets that differ for no shown cause what sets them apart.
	Hint(ctx context.Context, reference runs.Side, targets []string, f *Finding) error
	// Fix returns the user's files with the fixes of the findings, if those build. It writes nothing.
	Fix(ctx context.Context) (Fixed, error)
	// NotTried lists what could still change the output when all the targets agree.
	NotTried() []string
}

// Built is an executable, and what it needs around it.
type Built struct {
	Path   string
	Folder *launch.Folder // to run in; nil is the copy of the current folder
	Env    []string
}

// Of returns a way of running, for this executable.
func (b Built) Of(p runs.Program) runs.Program {
	p.Path, p.Folder = b.Path, b.Folder
	return p.With(b.Env...)
}

// Fixed is some causes, and the edits that take them away.
type Fixed struct {
	Causes []Finding
	Edits  []Edit
	Root   string // the folder of the user's project
}

// Edit is a new text for one of the user's files.
type Edit struct {
	Path          string
	Before, After []byte
}

// ForcedLeg is the name of the leg whose choices are forced.
const ForcedLeg = "forced-choices"

// Target is a way to build and run the program.
type Target struct {
	Name, How string
	Program   runs.Program // without its path, arguments and worker count
	Emulated  bool
	Varies    string // what it changes, such as "the heap"
	// Evidence says whether a run was reached. Without it, the leg acts by being another build.
	Evidence func(launch.Ending) Evidence
	// Foregone, unless it is nil, is evidence that makes a run pointless.
	Foregone *Evidence
	// Unless names an earlier leg. If that differs, this one would too, and so it is skipped.
	Unless string
	// Pins are options for [runs.Program.Adding] that take away what it varies, which other legs may vary too by accident.
	Pins []string
	// Reason says why this machine cannot run it, or is "".
	Reason, Remedy string
	Named          bool   // by the user, so that a pass may not skip it
	IfItFails      string // the remedy for a crash, or ""
}

// BuildError is a toolchain's complaint about the user's source.
type BuildError struct {
	Lead           string // goes before the reason, unless the build simply fails
	Reason, Remedy string
}

func (e *BuildError) Error() string { return e.Reason }

// Forced is what forcing the choices of a leg showed. It is zero if the toolchain cannot force any.
type Forced struct {
	Pinned runs.Side // the leg with every choice pinned
	Runs   int
	// Other is a run that differs from Pinned, if there was one.
	Other      *runs.Side
	Difference runs.Difference
	// Steady says that every run with the choices pinned gave the same.
	Steady bool
	// Failure is why the forced runs do not count, or nil.
	Failure *runs.Failure
}
