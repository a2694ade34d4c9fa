// Package launch runs every program and build of a user's: in a private copy of their folder, confined,
// watched, and to its real end.
//
// Package keeper starts a program and outlasts its descendants. Package tracer stops it at each file that it
// names. This package then brings that file into the copy, which package mirror keeps, notes its use, and
// refuses a write elsewhere. Landlock stands behind that. Where the system allows no tracing, the whole
// folder is copied first, and an [Ending] says that the run was not watched.
package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/internal/launch/keeper"
	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/scratch"
)

// Options says what holds for all the runs of a launcher.
type Options struct {
	// AllowWrite lists further files and folders that they may write.
	AllowWrite []string
	// Unconfined lets them write anywhere, as a notebook's cell does for someone who sits at it.
	Unconfined bool
}

// Launcher runs programs. It is safe for concurrent use. End it with Close.
type Launcher struct {
	scratch *scratch.Dir
	places  places

	mu   sync.Mutex
	idle []*starter
}

// New returns a launcher with a scratch folder of its own.
func New(o Options) (*Launcher, error) {
	allowed, err := ResolveAllowed(o.AllowWrite)
	if err != nil {
		return nil, err
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	l := &Launcher{scratch: dir}
	if !o.Unconfined {
		l.places = places{unrecorded: append(toolCaches(), dir.Path), allowed: allowed}
	}
	return l, nil
}

// ResolveAllowed returns the paths of [Options.AllowWrite] as absolute ones without links. They must exist.
func ResolveAllowed(paths []string) (resolved []string, err error) {
	for _, path := range paths {
		real, err := RealPath(path)
		if errors.Is(err, os.ErrNotExist) || path == "" {
			return nil, fmt.Errorf("runs cannot be allowed to write %q, which does not exist; name the folder that it is to be in", path)
		}
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, real)
	}
	return resolved, nil
}

// RealPath returns a path as an absolute one without links.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Scratch returns a folder that all runs may write, and that lasts until Close.
func (l *Launcher) Scratch() string { return l.scratch.Path }

// Close ends the helper processes, and removes the scratch folder with all copies. No run may be going on.
func (l *Launcher) Close() {
	for _, s := range l.idle {
		s.Close()
	}
	l.scratch.Remove()
}

// starter is a keeper, with the run that its tracer reports to.
type starter struct {
	*keeper.Keeper
	wantsTrace bool
	run        atomic.Pointer[observer]
	steering   atomic.Pointer[tracer.Steering]
}

// See implements [tracer.Observer].
func (s *starter) See(a tracer.Access) bool {
	o := s.run.Load()
	return o == nil || o.See(a)
}

// LoseSight implements [tracer.Observer].
func (s *starter) LoseSight(why string) {
	if o := s.run.Load(); o != nil {
		o.LoseSight(why)
	}
}

// SeeThread implements [tracer.Observer].
func (s *starter) SeeThread() {
	if o := s.run.Load(); o != nil {
		o.threads.Add(1)
	}
}

// Steering implements [tracer.Observer].
func (s *starter) Steering() *tracer.Steering { return s.steering.Load() }

// take returns an idle starter, or a new one.
func (l *Launcher) take(wantsTrace bool) (s *starter, err error) {
	l.mu.Lock()
	if i := slices.IndexFunc(l.idle, func(s *starter) bool { return s.wantsTrace == wantsTrace }); i >= 0 {
		s = l.idle[i]
		l.idle = slices.Delete(l.idle, i, i+1)
	}
	l.mu.Unlock()
	if s != nil {
		return s, nil
	}
	s = &starter{wantsTrace: wantsTrace}
	setup := keeper.Setup{Writable: l.places.writable()}
	if wantsTrace {
		setup.Trace = func(thread int) bool { return tracer.Attach(thread, s) }
	}
	s.Keeper, err = keeper.Start(setup)
	return s, err
}

func (l *Launcher) put(s *starter) {
	s.run.Store(nil)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle = append(l.idle, s)
}
