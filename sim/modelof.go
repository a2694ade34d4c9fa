package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Float is a width in which a model can compute.
type Float interface{ float32 | float64 }

// ModelOf defines a simulation whose state is the struct S, and whose sums and
// operations have the width F. Only Name, Init and Step are required.
//
// The fields of S say what the model has:
//
//	an exported slice of floats or fixed-size integers   is a column of state
//	an exported number, bool or string                   is a parameter
//	an unexported field                                  is the model's own
//
// Columns are what is compared, recorded, saved and perturbed. They have one row
// for each entity. A step may swap them with other slices, or change the number of
// rows in all of them. It must not change a parameter.
//
// Outside Go, the column PosX is called pos_x and the parameter SpringK spring-k.
// The tag `sim:"NAME"` gives another name, and `sim:"-"` makes a field the model's
// own. A parameter may also have the tags help, min and max. The fields of an
// embedded struct count as those of S.
type ModelOf[S any, F Float] struct {
	Name string
	// Defaults holds the parameters' default values. Each run starts from a shallow
	// copy of it, so its slices, maps and pointers must be nil.
	Defaults S
	// Entities is the default number of rows. Init gets columns of that many zeros,
	// and a run sets the number by the plural of Noun. With 0, Init makes the columns.
	Entities int
	Noun     string // what a row is, such as "body"; the default is "entity"
	Ticks    int64  // the default length of a run; 0 means 600
	// Dt is the simulated time of a tick, or 0 for a map that has no time. If S has a
	// parameter Dt, this is its default, and that parameter is the time step.
	Dt       float64
	TimeUnit string // of Dt; the default is the second

	// Init draws the state of tick 0. It always computes in strict arithmetic, with
	// ordered sums, so that runs which differ in those start alike.
	Init func(*S, *Env[F])
	// Step advances the state by one tick.
	Step func(*S, *Env[F])

	MaxEntities int // 0 means [MaxBodies]
	// EntitiesPerWorker is the least work that repays a worker. A run that leaves the
	// workers to the runner gets one for each so many rows. With 0 it gets one in all.
	EntitiesPerWorker int
	// Checksum is the model's own, which traces keep beside the hash of all state.
	Checksum func(*S) uint64
	// CodePath names the code that runs the steps, for a model that has several.
	CodePath func(*S) string
	// Emulates says that a float32 model computes on [Env.Emulation] when there is one.
	// Other models are refused a rounding mode or ftz where there is no control register.
	Emulates bool
}

// Definition is any model: a [ModelOf], or a built-in [Model].
type Definition interface {
	// Describe says what the model has, or what is wrong with it.
	Describe() (Description, error)
	// instantiate returns a state whose columns are nil and whose parameters are not yet set.
	instantiate(*stage) instance
}

// Description is a [ModelOf] with its defaults filled in, and its state spelt out.
type Description struct {
	Name, Noun            string
	Entities, MaxEntities int
	Ticks                 int64
	Dt                    float64
	TimeUnit              string
	Fields                []data.Field
	Params                []Parameter

	columnIndexes     [][]int // in S, for each of Fields
	entitiesPerWorker int
	emulates          bool
	takesNoSum        bool // so the way of adding is no reason for more workers
}

// SizeName returns the name of the setting that gives the number of rows, such as
// "bodies", or "" if the model makes its own columns.
func (d Description) SizeName() string {
	if d.Entities == 0 {
		return ""
	}
	return words.Plural(d.Noun)
}

const defaultTicks = 600

// Describe implements [Definition].
func (m ModelOf[S, F]) Describe() (Description, error) {
	d := Description{
		Name: m.Name, Noun: cmp.Or(m.Noun, "entity"), Entities: m.Entities, MaxEntities: cmp.Or(m.MaxEntities, MaxBodies),
		Ticks: cmp.Or(m.Ticks, defaultTicks), Dt: m.Dt, TimeUnit: m.TimeUnit,
		entitiesPerWorker: m.EntitiesPerWorker, emulates: m.Emulates,
	}
	if m.Name == "" {
		return d, errors.New("a model needs a Name")
	}
	err := m.check(d)
	if err == nil {
		err = d.readState(reflect.ValueOf(m.Defaults))
	}
	if err != nil {
		return d, fmt.Errorf("the model %s: %w", m.Name, err)
	}
	return d, nil
}

func (m ModelOf[S, F]) check(d Description) error {
	switch {
	case m.Init == nil || m.Step == nil:
		return errors.New("it needs both Init and Step")
	case d.MaxEntities < 1 || d.MaxEntities > MaxBodies:
		return fmt.Errorf("MaxEntities is %d, but must be from 0 to %d", d.MaxEntities, MaxBodies)
	case d.Entities < 0 || d.Entities > d.MaxEntities:
		return fmt.Errorf("it has %d Entities, but may have from 0 to %d", d.Entities, d.MaxEntities)
	case d.Ticks < 0 || m.EntitiesPerWorker < 0:
		return errors.New("neither Ticks nor EntitiesPerWorker can be negative")
	case !(m.Dt >= 0) || math.IsInf(m.Dt, 0):
		return fmt.Errorf("its Dt is %v, but must be a positive number or 0", m.Dt)
	case m.Emulates && !is32[F]():
		return errors.New("it Emulates, but only float32 can be emulated")
	}
	return nil
}

// instance is a model with one state, as the runner sees it.
type instance interface {
	state() reflect.Value // the struct, which can be set
	init()
	step()
	checksum() data.Digest // not set, unless the model has its own
	codePath() string
}

func (m ModelOf[S, F]) instantiate(s *stage) instance {
	return &instanceOf[S, F]{model: m, value: m.Defaults, env: newEnv[F](s)}
}

type instanceOf[S any, F Float] struct {
	value S
	model ModelOf[S, F]
	env   *Env[F]
}

func (i *instanceOf[S, F]) state() reflect.Value { return reflect.ValueOf(&i.value).Elem() }
func (i *instanceOf[S, F]) step()                { i.model.Step(&i.value, i.env) }

func (i *instanceOf[S, F]) init() {
	i.env.timeStep = F(i.env.dt)
	i.model.Init(&i.value, i.env)
	i.env.applySettings()
}

func (i *instanceOf[S, F]) checksum() data.Digest {
	if i.model.Checksum == nil {
		return data.Digest{}
	}
	return data.NewDigest(i.model.Checksum(&i.value))
}

func (i *instanceOf[S, F]) codePath() string {
	if i.model.CodePath == nil {
		return "portable"
	}
	return i.model.CodePath(&i.value)
}
