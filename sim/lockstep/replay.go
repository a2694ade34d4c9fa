package lockstep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

// MaxPlayers is the most players in a match or a replay.
const MaxPlayers = 256

// Replay is an input log: all that is needed to play a game again, and the
// hashes that show whether that worked.
type Replay struct {
	Seed   uint64    // for the caller to start the game from
	Inputs [][]Input // by step, then player
	Hashes []uint64  // by tick, from 0: one more than there are steps
}

// NewReplay starts the log of a game that is at tick 0.
func NewReplay(seed uint64, g Game) *Replay { return &Replay{Seed: seed, Hashes: []uint64{g.Hash()}} }

// Step advances the game, and logs it.
func (r *Replay) Step(g Game, inputs []Input) {
	g.Step(slices.Clone(inputs))
	r.Inputs, r.Hashes = append(r.Inputs, slices.Clone(inputs)), append(r.Hashes, g.Hash())
}

// DesyncError names the first tick at which two hashes of one game differ.
type DesyncError struct {
	Tick      int64
	Got, Want uint64
}

func (e *DesyncError) Error() string {
	return fmt.Sprintf("desync at tick %d: the hash is %016X, not %016X", e.Tick, e.Got, e.Want)
}

// Play runs a game at tick 0 through all the inputs. If a hash is not
// reproduced it still plays to the end, and returns a [*DesyncError] for the first.
func (r *Replay) Play(g Game) (first error) {
	if _, err := r.players(); err != nil {
		return err
	}
	for tick, want := range r.Hashes {
		if tick > 0 {
			g.Step(slices.Clone(r.Inputs[tick-1]))
		}
		if got := g.Hash(); got != want && first == nil {
			first = &DesyncError{int64(tick), got, want}
		}
	}
	return first
}

func (r *Replay) players() (n int, err error) {
	if len(r.Inputs) > 0 {
		n = len(r.Inputs[0])
	}
	if len(r.Hashes) != len(r.Inputs)+1 || n > MaxPlayers || slices.ContainsFunc(r.Inputs, func(in []Input) bool { return len(in) != n }) {
		return 0, fmt.Errorf("a replay needs a hash for each tick from 0, and in each step the same number of inputs, at most %d", MaxPlayers)
	}
	return n, nil
}

// A replay file is a line of text that names its format, and then, little-endian:
// the seed (8 bytes), the number of players (4) and the hash of tick 0 (8); for
// each step the inputs (4 each) and the hash (8); and a CRC-32 of all before it.
const (
	replayMagic = "ulplab replay "
	replayLine  = replayMagic + "1\n"
)

// MarshalBinary returns the replay's file.
func (r *Replay) MarshalBinary() ([]byte, error) {
	players, err := r.players()
	if err != nil {
		return nil, err
	}
	le := binary.LittleEndian
	file := le.AppendUint64(le.AppendUint32(le.AppendUint64([]byte(replayLine), r.Seed), uint32(players)), r.Hashes[0])
	for step, inputs := range r.Inputs {
		for _, in := range inputs {
			file = le.AppendUint32(file, uint32(in))
		}
		file = le.AppendUint64(file, r.Hashes[step+1])
	}
	return le.AppendUint32(file, crc32.ChecksumIEEE(file)), nil
}

// UnmarshalBinary reads a replay's file. After an error r is as it was.
func (r *Replay) UnmarshalBinary(file []byte) error {
	const headSize, crcSize = 20, 4
	le, damaged := binary.LittleEndian, errors.New("the replay is damaged or cut short")
	body, current := bytes.CutPrefix(file, []byte(replayLine))
	switch {
	case !bytes.HasPrefix(file, []byte(replayMagic)):
		return errors.New("not a ulplab replay")
	case len(body) < headSize+crcSize || crc32.ChecksumIEEE(file[:len(file)-crcSize]) != le.Uint32(file[len(file)-crcSize:]):
		return damaged
	case !current:
		return errors.New("the replay was written by a newer ulplab; this version reads format 1")
	}
	players, steps := int(min(le.Uint32(body[8:]), MaxPlayers+1)), body[headSize:len(body)-crcSize]
	if players > MaxPlayers || len(steps)%(4*players+8) != 0 {
		return damaged
	}
	*r = Replay{Seed: le.Uint64(body), Hashes: []uint64{le.Uint64(body[12:])}}
	for step := range slices.Chunk(steps, 4*players+8) {
		inputs := make([]Input, players)
		for i := range inputs {
			inputs[i] = Input(le.Uint32(step[4*i:]))
		}
		r.Inputs, r.Hashes = append(r.Inputs, inputs), append(r.Hashes, le.Uint64(step[4*players:]))
	}
	return nil
}
