package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
)

// still returns a model that does nothing with a state.
func still[S any](defaults S) sim.ModelOf[S, float64] {
	nothing := func(*S, *sim.Env[float64]) {}
	return sim.ModelOf[S, float64]{Name: "toy", Defaults: defaults, Entities: 2, Init: nothing, Step: nothing}
}

type tuning struct {
	SpringK float32 `help:"how stiff" min:"0" max:"10"`
	Dt      float64
}

type metres float64

type rich struct {
	tuning
	PosX   []metres
	HP     []uint8 `sim:"health"`
	Rounds int8
	Wrap   bool
	Label  string
	Cache  map[int]int `sim:"-"`
}

func richModel() sim.ModelOf[rich, float64] {
	m := still(rich{tuning: tuning{SpringK: 0.1}, Rounds: 3})
	m.Dt, m.Noun = 0.5, "fox"
	return m
}

func TestAStructsFieldsAreItsColumnsAndParameters(t *testing.T) {
	d, err := richModel().Describe()
	got := fmt.Sprint(d.Fields, d.SizeName())
	for _, p := range d.Params {
		got += fmt.Sprintf("; %s=%s, %s", p.Name, p.Default, p.Takes())
	}
	const want = "[{pos_x float64} {health uint8}]foxes; spring-k=0.1, a finite number from 0 to 10; dt=0.5, a finite number of at least 0; " +
		"rounds=3, a whole number (int8); wrap=false, true or false; label=, any text"
	if err != nil || got != want {
		t.Errorf("got %s (%v)", got, err)
	}
	settings := data.Params{{Name: "dt", Value: "0.25"}, {Name: "rounds", Value: "-0x10"}, {Name: "wrap", Value: "true"}, {Name: "label", Value: "a=b"}}
	r := run(t, richModel(), sim.Settings{Bodies: 5, Params: settings}, 1)
	s := sim.StateOf[rich](r)
	if got := fmt.Sprint(len(s.PosX), s.tuning, s.Rounds, s.Wrap, r.Info().TickSeconds, s.Label); got != "5 {0.1 0.25} -16 true 0.25a=b" {
		t.Errorf("got %s", got)
	}
}

func TestBadSettingsAreRefusedWithWhatIsKnown(t *testing.T) {
	param := func(name, value string) sim.Settings {
		return sim.Settings{Params: data.Params{{Name: name, Value: value}}}
	}
	for want, s := range map[string]sim.Settings{
		`no parameter "springk"; it has spring-k, dt, rounds, wrap and label`: param("springk", "1"),
		`spring-k takes a finite number from 0 to 10, not "11"`:               param("spring-k", "11"),
		`dt takes a finite number of at least 0, not "NaN"`:                   param("dt", "NaN"),
		`not "inf"`: param("dt", "inf"),
		`not "128"`: param("rounds", "128"),
		`inject-field takes one of pos_x, health, not "x"`: {Inject: sim.Injection{ULPs: 1, Field: "x"}},
		"inject-body takes a whole number from 0 to 1":     {Inject: sim.Injection{ULPs: 1, Body: 2}},
		"foxes takes a whole number from 1":                {Bodies: -1},
		"sum takes one of":                                 {Sum: "fast"},
	} {
		_, err := sim.Start(richModel(), s)
		wantError(t, err, want)
	}
}

func TestAFaultyModelIsRefusedWithItsCause(t *testing.T) {
	change := func(edit func(*sim.ModelOf[rich, float64])) sim.Definition {
		m := richModel()
		edit(&m)
		return m
	}
	type model = *sim.ModelOf[rich, float64]
	for want, m := range map[string]sim.Definition{
		"has no column":            still(struct{ X, Y float64 }{}),
		"must be a struct":         still(&column{}),
		"N is a []int":             still(struct{ N []int }{}),
		"M is a map[int]int":       still(struct{ M map[int]int }{}),
		"all runs would share":     still(column{X: []float64{1}}),
		`Tick cannot be called`:    still(struct{ Tick []int32 }{}),
		`Seed cannot be called`:    still(struct{ Seed int }{}),
		`Vx cannot be called`:      still(struct{ VX, Vx []float32 }{}),
		"must be a float":          still(struct{ Dt int }{}),
		"needs a Name":             change(func(m model) { m.Name = "" }),
		"both Init and Step":       change(func(m model) { m.Step = nil }),
		"give only one":            change(func(m model) { m.Defaults.Dt = 0.1 }),
		"out of range: spring-k":   change(func(m model) { m.Defaults.SpringK = -1 }),
		"cannot be its Noun":       change(func(m model) { m.Noun = "worker" }),
		"only float32":             change(func(m model) { m.Emulates = true }),
		"Cache is set in Defaults": change(func(m model) { m.Defaults.Cache = map[int]int{} }),
		"panicked at tick 0":       change(func(m model) { m.Init = func(s *rich, _ *sim.Env[float64]) { s.Cache[1] = 1 } }),
		"2 values of pos_x but 1 of health": change(func(m model) {
			m.Init = func(s *rich, _ *sim.Env[float64]) { s.HP = s.HP[:1] }
		}),
		"no model": nil,
	} {
		_, err := sim.Start(m, sim.Settings{})
		wantError(t, err, want)
	}
}

func TestStateKeptInAParameterIsADoubt(t *testing.T) {
	m := richModel()
	m.Step = func(s *rich, _ *sim.Env[float64]) { s.Rounds++ }
	doubts := run(t, m, sim.Settings{}, 1).Info().Doubts
	if len(doubts) != 1 || !strings.Contains(doubts[0], "changed its parameter rounds") {
		t.Errorf("got %q", doubts)
	}
}

type doubling struct {
	X      []float64
	Factor float64
}

func ExampleModelOf() {
	model := sim.ModelOf[doubling, float64]{
		Name: "doubling", Defaults: doubling{Factor: 2}, Entities: 3,
		Init: func(s *doubling, env *sim.Env[float64]) {
			for i := range s.X {
				s.X[i] = float64(i)
			}
		},
		Step: func(s *doubling, env *sim.Env[float64]) {
			env.For(len(s.X), func(c sim.Chunk) {
				for i := c.Lo; i < c.Hi; i++ {
					s.X[i] *= s.Factor
				}
			})
		},
	}
	r, err := sim.Start(model, sim.Settings{})
	for err == nil && r.Tick() < 10 {
		err = r.Step()
	}
	if err != nil {
		panic(err)
	}
	defer r.Close()
	fmt.Println(sim.StateOf[doubling](r).X)
	// Output: [0 1024 2048]
}
