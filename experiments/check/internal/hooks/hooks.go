// Package hooks is linked into a copy of the user's program, whose source is rewritten to call
// it. Each call stands for a site: a place where Go leaves a choice open, or where machines may
// differ. A site is pinned to one behaviour, unless the environment flips it to another.
//
// The package imports only the standard library, keeps to Go 1.23, and must give the same results on
// every platform.
package hooks

import (
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// The variables that steer a run.
const (
	// FlipVariable holds a [Way] and then the keys of the sites to flip, a line each.
	FlipVariable = "ULPLAB_FLIP"
	// ReportVariable names a file, which gets a line when a site is first reached: its key, the
	// user's function that led to it, and a mark or nothing, with tabs between.
	ReportVariable = "ULPLAB_REPORT"
	// Unordered marks a site whose map has keys with no order but their addresses.
	Unordered = "unordered"
	// HasNaN marks a site whose map has a key that cannot be looked up.
	HasNaN = "nan"
)

// Way is how a site behaves.
type Way int

// The ways. Each hook says what they mean for it.
const (
	Pinned Way = iota
	Flipped
	Scrambled
	Extreme
)

// Linked lets a rewritten file use the import, whatever else it does.
const Linked = true

// A site in the user's module has a positive id, which is also its key. One in a dependency has a
// negative id, and is a site of its own for each line of the user's that leads to it. Its key is
// then "id@package/file.go:line".
type site struct {
	key, function string
	way           Way
	random        atomic.Uint64
	draws         atomic.Uint64
	marks         sync.Map
}

// visit is an id with the stack that reached it.
type visit struct {
	id    int
	stack [32]uintptr
}

var (
	flips   = readFlips(os.Getenv(FlipVariable))
	byKey   sync.Map // of *site
	byID    sync.Map
	byVisit sync.Map
)

func readFlips(text string) map[string]Way {
	lines := strings.Split(text, "\n")
	way, _ := strconv.Atoi(lines[0]) // with none, there are no keys either
	ways := map[string]Way{}
	for _, key := range lines[1:] {
		ways[key] = Way(way)
	}
	return ways
}

// at returns the site that an id stands for in this call.
func at(id int) *site {
	if id > 0 {
		known, ok := byID.Load(id)
		if !ok {
			known, _ = byID.LoadOrStore(id, named(strconv.Itoa(id), ""))
		}
		return known.(*site)
	}
	v := visit{id: id}
	depth := runtime.Callers(2, v.stack[:])
	known, ok := byVisit.Load(v)
	if !ok {
		line, function := usersLine(v.stack[:depth])
		known, _ = byVisit.LoadOrStore(v, named(fmt.Sprint(id, "@", line), function))
	}
	return known.(*site)
}

// usersLine returns the innermost frame that is in the user's module, or nothing.
func usersLine(stack []uintptr) (line, function string) {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		name := strings.ReplaceAll(f.Function, "%2e", ".") // the linker escapes a dot in a package's name
		for _, pkg := range ownPackages {
			if strings.HasPrefix(name, pkg+".") {
				return fmt.Sprintf("%s/%s:%d", pkg, path.Base(f.File), f.Line), path.Base(name)
			}
		}
	}
	return "", ""
}

func named(key, function string) *site {
	s := &site{key: key, function: function, way: flips[key]}
	seed := fnv.New64a()
	fmt.Fprint(seed, key, " ", s.way)
	s.random.Store(seed.Sum64())
	known, isOld := byKey.LoadOrStore(key, s)
	if !isOld {
		s.report("")
	}
	return known.(*site)
}

var reportFile = os.Getenv(ReportVariable)

// mark reports each mark once.
func (s *site) mark(name string) {
	_, isKnown := s.marks.LoadOrStore(name, true)
	if !isKnown {
		s.report(name)
	}
}

// report writes at once, since nothing runs when a program exits.
func (s *site) report(mark string) {
	if reportFile == "" {
		return
	}
	f, err := os.OpenFile(reportFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = fmt.Fprintf(f, "%s\t%s\t%s\n", s.key, s.function, mark)
		f.Close()
	}
	if err != nil {
		panic(err) // a site that is not reported would never be tried
	}
}

// next returns the site's next random number, by the SplitMix64 generator. Each site has its own, so
// that flipping one leaves the others as they were.
func (s *site) next() uint64 {
	z := s.random.Add(0x9E3779B97F4A7C15)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// arrange turns the pinned order of a list into that of the site's way: reversed, or shuffled.
func arrange[T any](s *site, list []T) {
	for i := range list {
		j := i
		switch {
		case s.way == Flipped && i < len(list)/2:
			j = len(list) - 1 - i
		case s.way >= Scrambled:
			j = int(s.next() % uint64(i+1))
		}
		list[i], list[j] = list[j], list[i]
	}
}

// Watch returns f, and reports a site that cannot be forced.
func Watch[F any](id int, f F) F {
	at(id)
	return f
}
