package sim

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// Runner is a run of any model in progress. It is a [data.Stepper], so [data.Steps]
// makes a stream of it. One goroutine may use it at a time.
type Runner struct {
	stage
	model    Description
	instance instance
	step     func()       // the instance's, made once
	slices   []stateSlice // the state's fields that are columns
	frame    data.Frame   // its columns follow those slices
	params   data.Params  // the model's own, as the run began
	stats    Stats
	err      error // that ended the run

	injected        bool // the injection has changed a value
	firstNonFinites int  // how many values of tick 0 were NaN or infinite
}

// stateSlice is a field of the state that is a column.
type stateSlice struct {
	reflect.Value
	// header is the same field, for its address and length alone. Every step reads those,
	// and through reflection that would cost more than a small model's step does.
	header    *[]byte
	valueSize int
}

func newStateSlice(field reflect.Value) stateSlice {
	return stateSlice{field, (*[]byte)(field.Addr().UnsafePointer()), int(field.Type().Elem().Size())}
}

// Stats counts what the scheduler really did. A run that can depend on
// scheduling, yet had no tick out of order, shows nothing by being repeatable.
type Stats struct {
	Workers    int   `json:"workers"`
	Ticks      int64 `json:"ticks"`              // steps taken
	Shared     int64 `json:"shared_ticks"`       // steps in which several workers took chunks
	OutOfOrder int64 `json:"out_of_order_ticks"` // steps in which chunks arrived out of order
}

// Start returns a run of a model at tick 0. Close it to end its workers.
func Start(model Definition, s Settings) (*Runner, error) {
	if model == nil {
		return nil, fmt.Errorf("there is no model to run")
	}
	d, err := model.Describe()
	if err == nil {
		err = d.Validate(s)
	}
	if err != nil {
		return nil, err
	}
	r := &Runner{model: d}
	r.settings, r.dt, r.stats.Workers = d.complete(s), d.Dt, d.Workers(s)
	r.crew.start(r.stats.Workers, r.locate)
	r.random.start(&r.stage, r.stats.Workers)
	control, needsRegister := r.settings.Arith.Control()
	if needsRegister && !d.usesRegister(r.settings) {
		r.emulation, control = new(r.settings.Arith.Unit()), fp.Control{}
	}
	r.instance = model.instantiate(&r.stage)
	r.step = r.instance.step
	r.prepareState()
	err = r.compute(r.instance.init)
	if err != nil {
		r.Close()
		return nil, err
	}
	// Only now do the settings apply, so Init's use of the environment does not count.
	r.crew.control, r.crew.split, r.usage.steps = control, false, stepUsage{}
	r.firstNonFinites, _ = r.nonFinites()
	return r, nil
}

// prepareState sets the parameters, and makes the columns.
func (r *Runner) prepareState() {
	state := r.instance.state()
	for _, p := range r.model.Params {
		field := state.FieldByIndex(p.index)
		p.assign(field, r.settings.Value(p)) // it was validated
		r.params = append(r.params, data.Param{Name: p.Name, Value: spell(field)})
		if p.Name == timeStepName {
			r.dt, _ = strconv.ParseFloat(spell(field), 64)
		}
	}
	for _, index := range r.model.columnIndexes {
		r.slices = append(r.slices, newStateSlice(state.FieldByIndex(index)))
	}
	r.frame.Columns = make([]data.Column, len(r.slices))
	if r.settings.Bodies > 0 {
		r.resize(r.settings.Bodies)
	}
}

// resize gives the state new columns of n zeros.
func (r *Runner) resize(n int) {
	for _, slice := range r.slices {
		slice.Set(reflect.MakeSlice(slice.Type(), n, n))
	}
}

// Step advances the run by one tick. A panic in the model is returned as a
// [*PanicError]. After an error the run takes no more steps, unless it is restored.
func (r *Runner) Step() error {
	if r.err != nil {
		return r.err
	}
	r.tick++
	r.random.beginStep()
	r.crew.loops, r.crew.sums = pool.Dispatch{}, pool.Dispatch{}
	r.err = r.compute(r.step)
	r.count()
	return r.err
}

// compute has the model make the state of r.tick, and injects the error if it is due.
func (r *Runner) compute(f func()) error {
	failure := r.crew.run(f)
	if failure != nil {
		return r.locate(failure)
	}
	err := r.followColumns()
	due := r.settings.Inject.ULPs != 0 && r.settings.Inject.Tick == r.tick
	if err == nil && due {
		return r.inject(r.settings.Inject)
	}
	return err
}

// locate completes a failure with the model and the tick.
func (r *Runner) locate(failure *PanicError) error {
	located := *failure
	located.Model, located.Tick = r.model.Name, r.tick
	return &located
}

// count adds a step to the statistics. Where the order of a sum decides the result,
// only the sharing of the sums counts.
func (r *Runner) count() {
	r.stats.Ticks++
	if !r.crew.split {
		return
	}
	d := r.crew.sums
	if !r.Scheduled() {
		d = either(d, r.crew.loops)
	}
	if d.Shared {
		r.stats.Shared++
	}
	if d.OutOfOrder {
		r.stats.OutOfOrder++
	}
}

// followColumns points the frame at the state's slices, wherever the model has left them.
func (r *Runner) followColumns() error {
	n := len(*r.slices[0].header)
	for i := range r.slices {
		slice, column := &r.slices[i], &r.frame.Columns[i]
		if len(*slice.header) != n {
			return r.unevenColumns(i)
		}
		start, size := unsafe.SliceData(*slice.header), n*slice.valueSize
		moved := start == nil || start != unsafe.SliceData(column.Bytes()) || size != len(column.Bytes())
		if moved {
			*column = data.RawColumn(r.model.Fields[i], unsafe.Slice(start, size))
		}
	}
	return nil
}

func (r *Runner) unevenColumns(i int) error {
	return fmt.Errorf("at tick %d, %s has %d values of %s but %d of %s; all columns need one length, so unexport a slice that is not state",
		r.tick, r.model.Name, r.slices[0].Len(), r.model.Fields[0].Name, r.slices[i].Len(), r.model.Fields[i].Name)
}

func (r *Runner) inject(in Injection) error {
	column := r.frame.Columns[slices.Index(r.model.Columns(), in.Field)]
	if in.Body >= column.Len() {
		return fmt.Errorf("inject-body is %d, but at tick %d %s has %s", in.Body, r.tick, r.model.Name, words.Count(column.Len(), r.model.Noun))
	}
	before := column.At(in.Body)
	switch column.Type {
	case data.Float32:
		value := &data.Values[float32](column)[in.Body]
		*value = fp.Nudge32(*value, in.ULPs)
	case data.Float64:
		value := &data.Values[float64](column)[in.Body]
		*value = fp.Nudge64(*value, int64(in.ULPs))
	default:
		column.Set(in.Body, data.Value{Type: column.Type, Bits: before.Bits + uint64(in.ULPs)})
	}
	r.injected = column.At(in.Body) != before
	return nil
}

// Tick returns the number of steps since the start.
func (r *Runner) Tick() int64 { return r.tick }

// Frame returns the current tick, until the next step. Its columns are the model's own
// memory, so writing to them changes the run. It has a checksum if the model does;
// a panic in that ends the run, as one in a step does.
func (r *Runner) Frame() *data.Frame {
	r.frame.Tick, r.frame.Checksum = r.tick, data.Digest{}
	failure := r.takeChecksum()
	if failure != nil && r.err == nil {
		r.err = r.locate(failure)
	}
	return &r.frame
}

func (r *Runner) takeChecksum() (failure *PanicError) {
	defer catch(&failure)
	r.frame.Checksum = r.instance.checksum()
	return nil
}

// Columns returns the columns of [Runner.Frame], without working out a checksum.
func (r *Runner) Columns() []data.Column { return r.frame.Columns }

// Column returns a float32 column, or nil if the model has none of that name. The slice is the
// model's own, so writing to it changes the run.
func (r *Runner) Column(f Field) []float32 {
	for _, c := range r.frame.Columns {
		if c.Name == string(f) && c.Type == data.Float32 {
			return data.Values[float32](c)
		}
	}
	return nil
}

// StateHash returns the hash of all columns, as a trace keeps it.
func (r *Runner) StateHash() data.Digest { return r.frame.Hashes().State }

// Scheduled reports whether the steps so far took a sum that depends on how the workers
// happen to be scheduled, so that a second run may differ.
func (r *Runner) Scheduled() bool { return r.settings.Sum.Scheduled() && r.usage.steps.summed.raised() }

// Stats returns the scheduler's counts over all steps taken.
func (r *Runner) Stats() Stats { return r.stats }

// CodePath names the code that runs the steps.
func (r *Runner) CodePath() string { return r.instance.codePath() }

// Info describes the run so far. Its doubts are the reasons why agreement with it would
// show nothing, such as a setting that had nothing to act on.
func (r *Runner) Info() data.Info {
	return data.Info{
		Name: r.model.Name, Fields: r.model.Fields, Params: r.params,
		TickSeconds: r.dt, TimeUnit: r.model.TimeUnit, Noun: r.model.Noun, Doubts: r.doubts(),
	}
}

// Close ends the workers. The state stays readable.
func (r *Runner) Close() { r.crew.pool.Close() }

// StateOf returns the struct that holds a run's state, or nil if its type is not S.
// Between steps, its values may be read and written, but its slices not replaced.
func StateOf[S any](r *Runner) *S {
	state, _ := reflect.TypeAssert[*S](r.instance.state().Addr())
	return state
}
