package launch

import (
	"errors"
	"sync"

	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// Pool lends the jobs of an experiment copies of one folder. It keeps them, and its launcher, for as long as anyone holds it.
type Pool struct {
	Copy mirror.Options

	options   Options
	lingering func(names []string)
	mu        sync.Mutex
	holders   int
	launcher  *Launcher
	idle      []*Folder
}

// Hold keeps what the pool has made until release is called. The first holder's arguments count.
func (p *Pool) Hold(o Options, lingering func(names []string)) (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.holders == 0 {
		p.options, p.lingering = o, lingering
	}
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

// Lingering is for a holder's jobs to put in their commands. It may be nil.
func (p *Pool) Lingering() func(names []string) { return p.lingering }

// With calls work with a copy that nobody else uses, and that no run has changed.
func (p *Pool) With(work func(*Launcher, *Folder) error) error {
	defer p.Hold(Options{}, nil)()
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
		p.launcher, err = New(p.options)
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
