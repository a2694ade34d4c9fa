package deepcopy

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

type node struct {
	name        string
	next, again *node
	empty, none []int8
	grid        [2][]float32
	counts      map[string]*int
	held        any
	when        time.Time
	call        func()
}

func TestAValueComesBackWhole(t *testing.T) {
	last := &node{name: "é\x00", held: 2.5, when: time.Unix(9, 1).UTC()}
	first := &node{next: last, again: last, empty: []int8{}, grid: [2][]float32{{1, 2}}, counts: map[string]*int{"a": new(1), "b": nil}}
	last.next = first
	encoded, err := Encode(first)
	got := Decode[*node](encoded)
	if err != nil || !reflect.DeepEqual(got, first) || got.next != got.again || got.next.next != got {
		t.Errorf("got %+v, %v", got, err)
	}
	if got.empty == nil || got.none != nil {
		t.Error("an empty slice and a nil one were confused")
	}
	const signallingNaN = 0x7F800001
	encoded, _ = Encode(math.Float32frombits(signallingNaN))
	if math.Float32bits(Decode[float32](encoded)) != signallingNaN {
		t.Error("a NaN lost its bits")
	}
}

func TestWhatCannotBeCarriedIsAnError(t *testing.T) {
	loop := map[string]any{}
	for want, value := range map[string]node{"func()": {call: func() {}}, "*errors.errorString": {held: io.EOF}, "map[string]": {held: loop}} {
		_, err := Encode(value)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
