package lockstep_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulplab/ulplab/sim/lockstep"
)

// counter's state depends on every input and on their order. It goes wrong at
// the tick faultAt, unless that is 0.
type counter struct{ tick, state, faultAt uint64 }

func (c *counter) Step(inputs []lockstep.Input) {
	for _, in := range inputs {
		c.state = c.state*1000003 + uint64(in) + 1
	}
	clear(inputs) // which must not reach the log
	c.tick++
	if c.tick == c.faultAt {
		c.state++
	}
}

func (c *counter) Hash() uint64 { return c.state }

func (c *counter) Save(buf []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(buf, c.tick), c.state)
}

func (c *counter) Restore(b []byte) error {
	c.tick, c.state = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])
	return nil
}

func script(player, tick int) lockstep.Input { return lockstep.Input((tick/(3+player) + player) % 4) }

func offline(players, ticks int) *lockstep.Replay {
	g := new(counter)
	r := lockstep.NewReplay(0, g)
	for tick := range ticks {
		var inputs []lockstep.Input
		for player := range players {
			inputs = append(inputs, script(player, tick))
		}
		r.Step(g, inputs)
	}
	return r
}

func TestAnyLinkGivesTheOfflineGame(t *testing.T) {
	r := rand.New(rand.NewPCG(19, 20))
	rollbacks := 0
	for range 300 {
		m := lockstep.Match{
			Link: lockstep.Link{Latency: time.Duration(r.IntN(100)), Jitter: time.Duration(r.IntN(100)), Seed: r.Uint64()},
			Step: 16, Ticks: 1 + r.IntN(60), Input: script, Delay: r.IntN(5), Rollback: r.IntN(3) * r.IntN(9),
		}
		games := []lockstep.Game{new(counter), new(counter), new(counter), new(counter)}[:2+r.IntN(3)]
		faultAt := r.IntN(2) * r.IntN(m.Ticks+1)
		games[1] = &counter{faultAt: uint64(faultAt)}
		o, err := m.Play(t.Context(), games...)
		want := offline(len(games), m.Ticks)
		if err != nil || !reflect.DeepEqual(o.Replay, want) || games[0].Hash() != want.Hashes[m.Ticks] {
			t.Fatalf("%+v: got %+v, %v", m, o, err)
		}
		if (o.Desync == nil) != (faultAt == 0) || faultAt > 0 && o.Desync.Tick != int64(faultAt) {
			t.Fatalf("%+v: a fault at tick %d was reported as %v", m, faultAt, o.Desync)
		}
		if want := int64((8*m.Ticks + 12*(m.Ticks+1)) * (len(games) - 1)); o.Peers[0].BytesSent != want {
			t.Fatalf("%+v: %d bytes were sent, want %d", m, o.Peers[0].BytesSent, want)
		}
		rollbacks += o.Peers[0].Rollbacks
	}
	if rollbacks == 0 {
		t.Error("no peer ever rolled back")
	}
}

// An input takes five frames to arrive.
func TestDelayAndRollbackHideLatency(t *testing.T) {
	for _, c := range []struct{ delay, rollback, stalls int }{{0, 0, 500}, {5, 0, 5}, {0, 6, 0}} {
		m := lockstep.Match{Link: lockstep.Link{Latency: 50}, Step: 10, Ticks: 100, Input: script, Delay: c.delay, Rollback: c.rollback}
		if o, err := m.Play(t.Context(), new(counter), new(counter)); err != nil || o.Peers[0].Stalls != c.stalls {
			t.Errorf("%+v: got %+v, %v", c, o, err)
		}
	}
}

func TestReplayFiles(t *testing.T) {
	want := offline(2, 5)
	want.Seed = 7
	file, err := want.MarshalBinary()
	var got lockstep.Replay
	if err := errors.Join(err, got.UnmarshalBinary(file), got.Play(new(counter))); err != nil || !reflect.DeepEqual(&got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if desync, _ := errors.AsType[*lockstep.DesyncError](got.Play(&counter{faultAt: 3})); desync == nil || desync.Tick != 3 {
		t.Errorf("a fault at tick 3 gave %v", desync)
	}
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 2
		if got.UnmarshalBinary(flipped) == nil || got.UnmarshalBinary(file[:i]) == nil || !reflect.DeepEqual(&got, want) {
			t.Fatalf("damage at byte %d was accepted", i)
		}
	}
	newer := []byte(strings.Replace(string(file[:len(file)-4]), " 1\n", " 2\n", 1))
	if err := got.UnmarshalBinary(binary.LittleEndian.AppendUint32(newer, crc32.ChecksumIEEE(newer))); !strings.Contains(fmt.Sprint(err), "newer") {
		t.Errorf("format 2 gave %v", err)
	}
}

func ExampleAccumulator() {
	clock := lockstep.Accumulator{Step: 10 * time.Millisecond, MostSteps: 5}
	for _, frame := range []time.Duration{7, 7, 31, 1000} {
		steps := clock.Advance(frame * time.Millisecond)
		fmt.Println(steps, "steps, then draw at", clock.Interpolate(0, 100))
	}
	// Output:
	// 0 steps, then draw at 70
	// 1 steps, then draw at 40
	// 3 steps, then draw at 50
	// 5 steps, then draw at 50
}
