package simtest

import (
	"math"
	"math/big"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The answer is Python's xxhash.xxh3_64 of struct.pack("<qdQQQQQ", -2, 1.5, 2, 0, 7, 9, 1).
func TestHashIsAsDocumented(t *testing.T) {
	state := struct {
		n     int
		x     float32
		list  []uint8
		alive bool
	}{-2, 1.5, []uint8{7, 9}, true}
	if got := Hash(state); got != 0xa683aba9e83261cf {
		t.Errorf("got %#x", got)
	}
}

type node struct {
	x       float64
	name    string
	next    *node
	links   map[*node]int
	byID    map[int]*node
	rows    [][]int32
	payload any
	lock    sync.Mutex
	latest  atomic.Pointer[int]
	money   big.Int
	born    time.Time
	workers int `simtest:"-"`
}

func graph() *node {
	root := &node{links: map[*node]int{}, byID: map[int]*node{}, rows: [][]int32{{1, 2}, {3}}, payload: int32(1)}
	for i := range 50 {
		n := &node{x: float64(i), next: root}
		root.links[n], root.byID[i], root.next = i, n, n
	}
	return root
}

func TestHashSeesStateAndNothingElse(t *testing.T) {
	want := Hash(graph())
	for name, c := range map[string]struct {
		change  func(*node)
		matters bool
	}{
		"nothing":           {func(*node) {}, false},
		"a tagged field":    {func(n *node) { n.workers = 8 }, false},
		"a lock":            {func(n *node) { n.lock.Lock() }, false},
		"empty for nil":     {func(n *node) { n.next.rows = [][]int32{} }, false},
		"the sign of zero":  {func(n *node) { n.x = math.Copysign(0, -1) }, true},
		"one ULP":           {func(n *node) { n.byID[7].x = math.Nextafter(7, 8) }, true},
		"an atomic pointer": {func(n *node) { n.latest.Store(new(int)) }, true},
		"a big number":      {func(n *node) { n.money.SetInt64(1 << 40) }, true},
		"a time zone":       {func(n *node) { n.born = n.born.Local() }, false},
		"a text":            {func(n *node) { n.name = "a" }, true},
		"a link":            {func(n *node) { n.next = n.byID[3] }, true},
		"a map's value":     {func(n *node) { n.links[n.next]++ }, true},
		"a row's end":       {func(n *node) { n.rows = [][]int32{{1}, {2, 3}} }, true},
		"a dynamic type":    {func(n *node) { n.payload = int64(1) }, true},
	} {
		n := graph()
		c.change(n)
		if (Hash(n) != want) != c.matters {
			t.Errorf("%s: matters should be %v", name, c.matters)
		}
	}
}
