package launch

import (
	"errors"
	"sync"

	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// Pool lends the jobs of an experiment copies of one folder. It keeps them, and its launcher, for as long as anyone holds it.
type Pool struct {
	Options Options
	Copy    mirror.Options
	// Lingering is for the jobs to put in their commands. It may be nil.
	Lingering func(names []string)

	mu       sync.Mutex
	holders  int
	launcher *Launcher
	idle     []*Folder
}

// Hold keeps what the pool has made until release is called.
func (p *Pool) Hold() (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holders++
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.holders--
		if p.holders == 0 && p.launcher != nil {
			p.launcher.Close()
			p.launcher, p.idle = nil, nil
		}
	}
}

// With calls work with a copy that nobody else uses, and that no run has changed.
func (p *Pool) With(work func(*Launcher, *Folder) error) error {
	defer p.Hold()()
	l, f, err := p.take()
	if err != nil {
		return err
	}
	err = work(l, f)
	if failed := f.Reset(); failed != nil {
		return errors.Join(err, failed)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, f)
	return err
}

func (p *Pool) take() (l *Launcher, f *Folder, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.launcher == nil {
		p.launcher, err = New(p.Options)
	}
	switch last := len(p.idle) - 1; {
	case err != nil:
	case last >= 0:
		f, p.idle = p.idle[last], p.idle[:last]
	default:
		f, err = p.launcher.NewFolder(p.Copy)
	}
	return p.launcher, f, err
}
