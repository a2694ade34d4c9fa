package data_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/ulplab/ulplab/data"
)

func TestEachTypeKeepsItsBits(t *testing.T) {
	for want, c := range map[string]data.Column{
		"int8 -128 0x80 -128":                                             data.NewColumn("", []int8{math.MinInt8}),
		"uint16 65535 0xFFFF 65535":                                       data.NewColumn("", []uint16{math.MaxUint16}),
		"int32 -2 0xFFFFFFFE -2":                                          data.NewColumn("", []int32{-2}),
		"float32 -1.5 0xBFC00000 -1.5":                                    data.NewColumn("", []float32{-1.5}),
		"float64 0.1 0x3FB999999999999A 0.1":                              data.NewColumn("", []float64{0.1}),
		"int64 9007199254740993 0x0020000000000001 9.007199254740992e+15": data.NewColumn("", []int64{1<<53 + 1}),
	} {
		v, copied := c.At(0), c.Clone()
		got := fmt.Sprintln(c.Type, v, v.Hex(), v.Float())
		c.Set(0, data.Value{Type: c.Type})
		if got != want+"\n" || c.At(0).Bits != 0 || copied.At(0) != v {
			t.Errorf("got %s, want %s; after Set it is %v and its copy %v", got, want, c.At(0), copied.At(0))
		}
	}
}

func TestConformSortsACopyAndRefusesWhatDoesNotFit(t *testing.T) {
	x := []int32{30, 10, 20}
	frame := func(entities ...int64) *data.Frame {
		return &data.Frame{Entities: entities, Columns: []data.Column{data.NewColumn("x", x)}}
	}
	fields := []data.Field{{Name: "x", Type: data.Int32}}
	f := frame(9, -1, 4)
	err := f.Conform(fields, nil)
	got := fmt.Sprint(f.Entities, data.Values[int32](f.Columns[0]), x, f.Entity(2), f.Len(), err)
	if got != "[-1 4 9] [10 20 30] [30 10 20] 9 3 <nil>" {
		t.Error(got)
	}
	for what, err := range map[string]error{
		"an entity twice":  frame(1, 2, 1).Conform(fields, nil),
		"too few entities": frame(1, 2).Conform(fields, nil),
		"another type":     frame().Conform([]data.Field{{Name: "x", Type: data.Uint32}}, nil),
		"another column":   frame().Conform(append(fields, data.Field{Name: "y", Type: data.Int32}), nil),
	} {
		if err == nil {
			t.Error(what, "was taken")
		}
	}
}

// The definition is that of docs/files.md.
func TestHashesAreXXH3OfTheLittleEndianBytes(t *testing.T) {
	f := data.Frame{Columns: []data.Column{data.NewColumn("a", []uint16{1, 0x0302}), data.NewColumn("b", []int8{-1, 7})}}
	want := data.Hashes{
		State:    data.NewDigest(xxh3.Hash([]byte{1, 0, 2, 3, 0xFF, 7})),
		Entities: data.NewDigest(xxh3.Hash([]byte{8: 1, 15: 0})),
	}
	counted := f.Hashes()
	f.Entities = []int64{0, 1}
	if counted != want || f.Hashes() != want {
		t.Errorf("got %v and %v, want %v", counted, f.Hashes(), want)
	}
}

func TestNoDigestIsNotTheDigestZero(t *testing.T) {
	digests := []data.Digest{{}, data.NewDigest(0), data.WideDigest([4]uint64{0xAB, 1})}
	text, err := json.Marshal(digests)
	if string(text) != `[null,"0000000000000000","000000000000000100000000000000AB"]` || digests[0] == digests[1] || digests[2].Uint64() != 0xAB {
		t.Error(string(text), err)
	}
}

func TestParamsKeepTheirOrderAndSpellingInJSON(t *testing.T) {
	params := data.Params{{"z", "1.50"}, {"seed", "0x10"}, {"on", "true"}, {"name", `a "b"`}, {"padded", "007"}}
	text, err := json.Marshal(params)
	var back data.Params
	err = errors.Join(err, json.Unmarshal(text, &back))
	if string(text) != `{"z":1.50,"seed":"0x10","on":true,"name":"a \"b\"","padded":"007"}` || !slices.Equal(back, params) || err != nil {
		t.Error(string(text), back, err)
	}
	if params.Get("seed") != "0x10" || params.Get("none") != "" || params[:2].String() != "z=1.50 seed=0x10" {
		t.Error(params)
	}
}

func TestALogSpellsItsValues(t *testing.T) {
	l := &data.Log{Formats: map[string]data.Format{"rng": {Hash: true}}, Labels: map[int64]string{-5: "orc"}}
	modes, hp := data.NewTextColumn("mode", []string{"Idle", ""}), data.NewColumn("hp", []int64{-5, int64(data.Null(data.Int64).Bits)})
	var none *data.Log
	got := []string{
		l.Spell(modes, 0), l.Spell(modes, 1), l.Spell(hp, 0), l.Spell(hp, 1), none.Spell(hp, 0), l.Spell(data.NewColumn("rng", []uint64{255}), 0),
		l.EntityName(-5, ""), l.EntityName(3, ""), l.EntityName(data.World, ""),
	}
	if !slices.Equal(got, []string{"Idle", "absent", "-5", "null", "-5", "00000000000000FF", "orc", "3", ""}) {
		t.Errorf("%q", got)
	}
}

func TestTheHostIsThisMachine(t *testing.T) {
	p := data.Host()
	if p.OS != runtime.GOOS || p.Arch != runtime.GOARCH || p.Go != runtime.Version() || p.Cores != runtime.NumCPU() {
		t.Errorf("%+v", p)
	}
}
