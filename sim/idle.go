package sim

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/fp"
)

// Idle is a setting that has had nothing to act on.
type Idle struct {
	data.Param
	Reason string // a clause, such as "no step took a sum"
	// Doubt is true for a setting that a run has only to put it to the test: a sum, an
	// arithmetic, several workers or an injection. Agreement is then inconclusive. Every
	// run has the other settings, so they matter only where two runs differ in them.
	Doubt bool
}

// Sentence says that the setting had no effect on a model, and why.
func (i Idle) Sentence(model string) string {
	return fmt.Sprintf("%s=%s had no effect on %s: %s.", i.Name, i.Value, model, i.Reason)
}

// Idle lists the settings that have had nothing to act on so far.
func (r *Runner) Idle() (idle []Idle) {
	s := r.settings
	add := func(doubt bool, name, value, reason string) {
		if reason != "" {
			idle = append(idle, Idle{data.Param{Name: name, Value: value}, reason, doubt})
		}
	}
	add(true, "sum", string(s.Sum), r.whySumIdle())
	add(true, "arith", string(s.Arith), r.whyArithIdle())
	add(true, "workers", fmt.Sprint(s.Workers), r.whyWorkersIdle())
	add(true, "inject-ulps", fmt.Sprint(s.Inject.ULPs), r.whyInjectionIdle())
	if !r.usage.seed.raised() {
		add(false, "seed", fmt.Sprint(s.Seed), "it drew nothing from Env.Rand")
	}
	if !s.Sum.drawsOrder() || !r.usage.steps.chunkSum.raised() {
		add(false, "schedule-seed", fmt.Sprint(s.ScheduleSeed), "only the sums shuffled and kahan, of several chunks, draw an order")
	}
	if !r.usage.portable.raised() && !r.model.emulates {
		add(false, "portable", fmt.Sprint(s.Portable), "it has one code path")
	}
	if s.Inject.ULPs == 0 {
		const nothing = "nothing is injected, since inject-ulps is 0"
		add(false, "inject-body", fmt.Sprint(s.Inject.Body), nothing)
		add(false, "inject-field", string(s.Inject.Field), nothing)
		add(false, "inject-tick", fmt.Sprint(s.Inject.Tick), nothing)
	}
	return idle
}

// Each of these returns "" if its setting is the default, or has acted.

func (r *Runner) whySumIdle() string {
	const falseDeterminism = ", so agreement with another run is false determinism"
	method, used := r.settings.Sum, &r.usage.steps
	onlyReorders := method.Scheduled() || method == Shuffled
	switch {
	case method == Ordered:
		return ""
	case !used.summed.raised():
		return "no step took a sum through Env.Sum"
	case onlyReorders && !used.chunkSum.raised():
		return fmt.Sprintf("every sum was one chunk, of at most %d terms%s", ChunkSize, falseDeterminism)
	case !used.longSum.raised():
		return "no sum had more than two terms"
	case method == Shuffled && !used.reordered.raised():
		return "every order that was drawn is the plain one"
	case method.Scheduled() && !used.sharedSum.raised():
		return "every long sum was taken inside Env.For, by one worker" + falseDeterminism
	case method.Scheduled() && r.stats.OutOfOrder == 0:
		return fmt.Sprintf("with %s, no chunk arrived out of order%s", words.Count(r.stats.Workers, "worker"), falseDeterminism)
	}
	return ""
}

func (r *Runner) whyArithIdle() string {
	switch a := r.settings.Arith; {
	case r.usage.steps.arith.raised():
	case a == fp.WideDot:
		return "no step used Env.Dot"
	case a == fp.FMA || a == fp.Wide:
		return "no step used Env.MulAdd or Env.Dot, and plain + and * are not changed"
	}
	return ""
}

func (r *Runner) whyWorkersIdle() string {
	if r.settings.Workers <= 1 || r.crew.split {
		return ""
	}
	return fmt.Sprintf("no step had more than one chunk, of %d items, to share through Env.For", ChunkSize)
}

func (r *Runner) whyInjectionIdle() string {
	switch in := r.settings.Inject; {
	case in.ULPs == 0 || r.injected:
		return ""
	case in.Tick > r.tick:
		return fmt.Sprintf("the run has not reached tick %d", in.Tick)
	}
	return "it left the value as it was, as it does a NaN or an infinity"
}

func (r *Runner) doubts() (doubts []string) {
	for _, idle := range r.Idle() {
		if idle.Doubt {
			doubts = append(doubts, idle.Sentence(r.model.Name))
		}
	}
	if r.err != nil {
		doubts = append(doubts, fmt.Sprintf("The run failed: %v.", r.err))
	}
	state := r.instance.state()
	for i, p := range r.model.Params {
		now := spell(state.FieldByIndex(p.index))
		if now != r.params[i].Value {
			doubts = append(doubts, fmt.Sprintf("%s changed its parameter %s, which is not compared, recorded or saved. Make it a column, or unexport it.", r.model.Name, p.Name))
		}
	}
	count, fields := r.nonFinites()
	if count > r.firstNonFinites {
		doubts = append(doubts, fmt.Sprintf("By tick %d, %s has NaN or infinity in %s. Those hide a difference, since runs that have broken down agree.", r.tick, r.model.Name, words.Some(fields)))
	}
	return doubts
}

// nonFinites counts the state's NaNs and infinities, and names their columns.
func (r *Runner) nonFinites() (count int, fields []string) {
	for _, c := range r.frame.Columns {
		n := countNonFinite(data.Values[float32](c)) + countNonFinite(data.Values[float64](c))
		if n > 0 {
			count, fields = count+n, append(fields, c.Name)
		}
	}
	return count, fields
}

func countNonFinite[F Float](xs []F) (n int) {
	for _, x := range xs {
		if !(math.Abs(float64(x)) <= math.MaxFloat64) {
			n++
		}
	}
	return n
}
