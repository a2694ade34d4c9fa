package sim

import (
	"slices"
	"sync"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/lanes"
)

// Dt is the length of a tick of a built-in [Model], in seconds.
const Dt = lanes.Dt

// CodePath names the fastest code for a built-in [Model] that this processor can run: "avx2" or "portable".
func CodePath() string { return lanes.Best().String() }

// bodies is the state of each built-in model.
type bodies struct {
	lanes.Bodies

	env     *Env[float32]
	path    lanes.Path
	kernels lanes.Kernels
	step    func() // made once, with its closures, so that a tick allocates nothing
}

// builtIn is a [Model] as the runner knows it.
type builtIn struct {
	ModelOf[bodies, float32]
	describe func() (Description, error)
}

var builtIns = map[Model]builtIn{
	Bounce:  newBuiltIn(Bounce, 1<<18, (*bodies).bounce),
	Pull:    newBuiltIn(Pull, 1<<18, (*bodies).pull),
	Collide: newBuiltIn(Collide, 1<<13, (*bodies).collide),
}

func newBuiltIn(name Model, bodiesPerWorker int, makeStep func(*bodies) func()) builtIn {
	m := ModelOf[bodies, float32]{
		Name: string(name), Entities: 4096, Noun: "body", Dt: 1.0 / 60,
		Init: func(s *bodies, env *Env[float32]) {
			s.Bodies, s.env = *start(env.Seed(), len(s.X)), env
			s.chooseCode()
			s.step = makeStep(s)
		},
		Step:              func(s *bodies, _ *Env[float32]) { s.step() },
		EntitiesPerWorker: bodiesPerWorker,
		Checksum:          (*bodies).checksum,
		CodePath:          (*bodies).codePath,
		Emulates:          true,
	}
	return builtIn{m, sync.OnceValues(m.Describe)}
}

// Describe implements [Definition].
func (m Model) Describe() (Description, error) {
	model, ok := builtIns[m]
	if !ok {
		return Description{}, oneOf("model", m, Models())
	}
	d, err := model.describe()
	d.Fields, d.takesNoSum = slices.Clone(d.Fields), m != Pull
	return d, err
}

func (m Model) instantiate(s *stage) instance { return builtIns[m].instantiate(s) }

// chooseCode picks the fastest loops that give the run's arithmetic.
func (s *bodies) chooseCode() {
	s.path = lanes.Best()
	if s.env.Portable() {
		s.path = lanes.Portable
	}
	arith := s.env.Arith()
	_, byRegister := arith.Control()
	_, mustEmulate := s.env.Emulation()
	switch hard := s.path.NewHard(arith); {
	case arith == fp.Strict || byRegister && !mustEmulate:
		s.kernels = s.path
	case hard != nil:
		s.kernels = hard
	default:
		s.kernels = lanes.Soft{Unit: arith.Unit()}
	}
}

// plain reports whether the loops are the strict ones, under whatever control register.
func (s *bodies) plain() bool { return s.kernels == s.path }

func (s *bodies) codePath() string {
	_, soft := s.kernels.(lanes.Soft)
	if soft {
		return "emulated"
	}
	return s.path.String()
}

// checksum is of the positions: from 0, h = h*31 + bits for x, y and z of each body in turn, modulo 2^64.
// It ignores velocity and collides easily, so equal checksums do not prove equal states.
func (s *bodies) checksum() uint64 { return s.path.Checksum(0, &s.Bodies, 0, len(s.X)) }

// spread runs a loop over the bodies whose result does not depend on how they are split.
func (s *bodies) spread(body func(Chunk)) {
	s.env.ForSpans(len(s.X), spanFor(len(s.X), s.env.Workers()), body)
}

func (s *bodies) bounce() func() {
	move := func(c Chunk) { s.kernels.Bounce(&s.Bodies, c.Lo, c.Hi) }
	return func() {
		if s.env.Arith() != fp.WideDot { // bounce has no dot product
			s.env.MarkArith()
		}
		s.spread(move)
	}
}

func (s *bodies) pull() func() {
	env, n := s.env, len(s.X)
	var centre lanes.Vec
	total := func() (t lanes.Vec) {
		t.X, t.Y, t.Z = env.Sum3(s.X, s.Y, s.Z)
		return t
	}
	move := func(c Chunk) { s.kernels.Pull(&s.Bodies, c.Lo, c.Hi, centre) }
	inOrder := env.SumMethod() == Ordered && s.plain() && env.Workers() == 1
	ahead := s.path.NewAhead(n)
	if ahead != nil && inOrder {
		total = func() lanes.Vec { return ahead.Sum(&s.Bodies) }
		move = func(Chunk) { ahead.Pull(&s.Bodies, centre) }
	}
	mean := func(sum float32) float32 { return sum / float32(n) }
	u, emulated := env.Emulation()
	if emulated {
		mean = func(sum float32) float32 { return u.Store(u.Div(fp.Reg(sum), fp.Reg(n))) }
	}
	return func() {
		env.MarkArith()
		t := total()
		centre = lanes.Vec{X: mean(t.X), Y: mean(t.Y), Z: mean(t.Z)}
		s.spread(move)
	}
}

func (s *bodies) collide() func() {
	// A body starts with about two contacts, so this is ample for any span.
	const batch, contactsPerBody = ChunkSize * 4, 8
	env, grid := s.env, lanes.NewGrid(len(s.X))
	if !s.plain() {
		grid.Loosen()
	}
	contacts := make([]*lanes.Contacts, env.Workers())
	for i := range contacts {
		contacts[i] = lanes.NewContacts(batch * contactsPerBody)
	}
	count := func(piece Chunk) { s.path.Count(grid, &s.Bodies, piece.Lo) }
	deal := func(piece Chunk) { grid.Deal(&s.Bodies, piece.Lo) }
	sort := func(band Chunk) { grid.Sort(band.Lo) }
	push := func(c Chunk) {
		for lo := c.Lo; lo < c.Hi; lo += batch {
			s.kernels.Push(grid, contacts[c.Worker], lo, min(lo+batch, c.Hi))
		}
	}
	move := func(c Chunk) { s.kernels.Move(grid, &s.Bodies, c.Lo, c.Hi) }
	return func() {
		env.MarkArith()
		env.ForSpans(grid.Pieces(), 1, count)
		grid.Plan()
		env.ForSpans(grid.Pieces(), 1, deal)
		env.ForSpans(grid.Bands(), 1, sort)
		s.spread(push)
		s.spread(move)
	}
}
