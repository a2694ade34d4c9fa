package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/words"
)

// settleReach keeps a leg from counting as agreement unless it was seen to act.
func (l *leg) settleReach() {
	e := l.evidence
	l.Evidence = e.Text
	switch hasNoDifference := !l.diff.Diverged; {
	case e.Reach == inquiry.Unreached && hasNoDifference:
		l.Outcome, l.Required, l.Reason, l.publicReason = NotReached, true, e.Text, "it could not reach the program"
		l.Remedy = fmt.Sprintf("%s, or add --skip %s", e.Remedy, l.Name)
	case e.Reach == inquiry.Idle && (l.Outcome == Agrees && len(l.doubts) == 0 || l.Runs == 0):
		l.Outcome = NothingToActOn
	case e.Reach != inquiry.Acted: // the difference shows that it did
		l.Evidence = ""
	}
}

// threadEvidence is that of a leg with other workers or cores, which the program's arguments do not tell it of.
func threadEvidence(run launch.Ending) inquiry.Evidence {
	switch {
	case run.Threads > 0:
		return inquiry.Evidence{Text: "it started threads"}
	case run.Unseen != "":
		return inquiry.Evidence{Text: "whether it started threads is unknown"}
	}
	return inquiry.Evidence{Reach: inquiry.Idle, Text: "it started no thread"}
}

// variedText says what the legs of a pass have varied, and what they have not.
func (r *Result) variedText() (text []string) {
	if r.Verdict != analysis.Same {
		return nil
	}
	var varied, idle, skipped []string
	for _, l := range r.Legs[1:] {
		switch l.Outcome {
		case Agrees:
			varied = union(varied, []string{l.Varies})
		case NothingToActOn:
			idle = union(idle, []string{l.Varies})
		default:
			skipped = append(skipped, l.Name)
		}
	}
	idle = slices.DeleteFunc(idle, func(what string) bool { return slices.Contains(varied, what) })
	text = []string{"Varied: " + strings.Join(append([]string{"the time of the run"}, varied...), "; ") + "."}
	if len(idle) > 0 {
		text = append(text, "Not varied, since the program has no use for it: "+strings.Join(idle, "; ")+".")
	}
	if len(skipped) > 0 {
		text = append(text, "Skipped: "+words.List(skipped)+".")
	}
	return []string{words.Sentences(text...)}
}
