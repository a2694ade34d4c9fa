package hazards

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

var update = flag.Bool("update", false, "rewrite testdata/hashes.txt")

// small returns a quick study in which nothing depends on the scheduler.
func small(t *testing.T, r row, settings ...string) *study {
	s := newStudy(r())
	s.ctx, s.seeded, s.ticks = t.Context(), true, 240
	if err := s.Bind().Set(settings...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.tidy)
	return s
}

func TestEachBrokenFormDivergesAndEachFixHolds(t *testing.T) {
	// These figures are from the literature, or from C on x86 hardware.
	facts := map[string][]string{
		"intermediate-precision": {"1.0000000707805157e-02", "1.0000000298023226e-02"},
		"x87":                    {"rounded once 1.0000000000000002e+00", "emulated 1.0000000000000000e+00", "+Inf in SSE, but 1.2676506e+30"},
		"fma":                    {"−0.7 0 (0x00000000)", "1.0000002 (0x3F800002), which is wrong", "first 1.0000001 (0x3F800001)"},
		"transcendentals":        {"emulated 0.999967 of"},
		"reassociation":          {"+ 1 1 (0x3F800000)", "+ 1) 0 (0x00000000)"},
		"text-round-trip":        {"1.01562 with ties to even, 1.01563 with", "9 digits 0 of", "17 digits 0 of"},
		"float-to-int":           {"-2147483648 by amd64's rule, 2147483647 by arm64's", "-2147483648 by amd64's rule, 0 by arm64's", "0x80000000; canonical 0x00000000"},
		"rounding-mode":          {"tick 100, worker 1:", "rounds up"},
		"fixed-point":            {"overflow"},
		"parallel-sum":           {"shuffled two runs split", "kahan two runs split", "ordered two runs agree;", "tree two runs agree;", "exact two runs agree;"},
		"worker-count":           {"8 workers same", "hides the race same"},
		"iteration-order":        {"has ties Diverged", "do not interact Same"},
		"shared-rng":             {"generator Diverged at tick 1"},
		"checksum-blind-spot":    {"positions finds the fault at tick 120, 20 ticks late", "tick 100, 0 ticks late", "until tick 555, yet ends on the checksums 64076B403C6BA261 and 64076B403C6BA261"},
		"lockstep":               {"with fma names tick 1,", "its fix every hash matches", "against 1080000 for"},
		"replay":                 {"in fma desync at tick 1:", "in strict reproduces every hash"},
		"rollback":               {"generator names tick", "with it every hash matches"},
	}
	if runtime.GOARCH == "amd64" {
		facts["x87"] = append(facts["x87"], "processor's x87 1.0000000000000000e+00")
		facts["transcendentals"] = append(facts["transcendentals"], "processor's x87 0.999967 of")
	}
	if len(rows()) != 26 {
		t.Errorf("there are %d hazards", len(rows()))
	}
	for _, r := range rows() {
		t.Run(r().name, func(t *testing.T) {
			t.Parallel()
			o, err := small(t, r).measure(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			if !o.Held || o.Fixed.Diverged {
				t.Errorf("the fixed form gave %+v", o.Fixed)
			}
			switch {
			case o.Name == "basic-ops":
				if o.Broken != nil {
					t.Error("the control has a broken form")
				}
			case o.Name == "cpu-dispatch" && !dispatches():
				if o.Broken.Diverged || o.Missing == nil {
					t.Errorf("with one code path it gave %+v", o)
				}
			case !o.Broken.Diverged:
				t.Errorf("the broken form gave %+v", o.Broken)
			}
			for _, want := range facts[o.Name] {
				if got := fmt.Sprint(o.Facts); !strings.Contains(got, want) {
					t.Errorf("no %q in %s", want, got)
				}
			}
		})
	}
}

func TestFactsThatMustAgreeWithEachOther(t *testing.T) {
	fused, blind := small(t, fma), small(t, checksumBlindSpot)
	fused.facts(fused)
	blind.facts(blind)
	if f := fused.outcome.Facts; f[1].Value != f[2].Value || f[1].Value == f[0].Value {
		t.Errorf("the fused result is not the rounding error: %v", f)
	}
	if f := strings.Fields(blind.outcome.Facts[3].Value); f[0] != f[2] {
		t.Errorf("the checksums do not collide: %v", f)
	}
}

func TestLockstepNamesTheTickOfAnyHazard(t *testing.T) {
	for _, r := range local[1:] {
		s := small(t, lockstepHazard, "hazard="+r().name, "ticks=130", "bodies=300")
		broken, fixed := s.compare(s.broken(s)...), s.compare(s.fixed(s)...)
		s.facts(s)
		if s.err != nil || fixed.Verdict != "same" {
			t.Fatalf("%s: the fixed match is %s (%v)", r().name, fixed.Verdict, s.err)
		}
		want := fmt.Sprintf("names tick %v,", broken.FirstDivergentTick)
		if r().name == "cpu-dispatch" && !dispatches() {
			want = "every hash matches"
		}
		if got := s.outcome.Facts[0].Value; !strings.Contains(got, want) {
			t.Errorf("%s: the exchange %s, but the states first differ at tick %v", r().name, got, broken.FirstDivergentTick)
		}
	}
}

// The file was written on amd64. It is the other platforms that this checks.
func TestEveryPlatformGivesTheSameBits(t *testing.T) {
	const path = "testdata/hashes.txt"
	var got strings.Builder
	for _, r := range rows() {
		s := small(t, r, "ticks=130")
		for form, build := range []func(*study) []*peer{s.broken, s.fixed} {
			// These broken forms run the host's own instructions or maths library.
			if build == nil || form == 0 && strings.Contains(" estimates transcendentals cpu-dispatch ", " "+s.name+" ") {
				continue
			}
			peers := build(s)
			s.compare(peers...)
			for _, p := range peers {
				fmt.Fprintf(&got, "%v %s, %s: %s\n", data.NewDigest(hashOf(p.frame.Columns)), s.name, [...]string{"broken", "fixed"}[form], p.name)
			}
		}
		if s.err != nil {
			t.Fatal(s.err)
		}
	}
	if *update {
		os.WriteFile(path, []byte(got.String()), 0o666)
	}
	want, err := os.ReadFile(path)
	if err != nil || len(want) != got.Len() {
		t.Fatalf("the peers are not those of %s (%v)", path, err)
	}
	for line := range strings.Lines(got.String()) {
		if !strings.Contains(string(want), line) {
			t.Errorf("%s does not have %s", path, line)
		}
	}
}

func TestEveryParameterAtItsLimits(t *testing.T) {
	for _, e := range Experiments() {
		for _, p := range e.New().Bind()[4:] {
			values := p.Choices
			if words := strings.Fields(p.Takes); values == nil {
				values = []string{words[len(words)-3], words[len(words)-1]}
			}
			for _, value := range values {
				r, err := e.Run(t.Context(), experiments.Options{}, "bodies=2", "ticks=2", p.Name+"="+value)
				if err != nil {
					t.Errorf("%s with %s=%s: %v", e.Name, p.Name, value, err)
				} else if r.Metric("fix_held").Value != 1 {
					t.Errorf("%s with %s=%s: the fix did not hold", e.Name, p.Name, value)
				}
			}
		}
	}
}
