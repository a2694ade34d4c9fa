package cell

import (
	"context"

	"github.com/ulplab/ulplab/kernel/internal/assist"
)

// typeCache has the packages that completion reads.
type typeCache struct {
	current *assist.Packages // nil until completion needs them
	// ahead gives packages that were read in the background, and stop ends that work. Both are nil unless it was asked for.
	ahead chan *assist.Packages
	stop  context.CancelFunc
}

// PrepareCompletion starts to read ulplab's own packages in the background. JupyterLab waits only a second
// for an answer to Tab, which is too little to compile one.
func (e *Engine) PrepareCompletion() {
	e.types.reset()
	packages, ahead := e.newPackages(), make(chan *assist.Packages, 1)
	ctx, stop := context.WithCancel(context.Background())
	e.types.ahead, e.types.stop = ahead, stop
	go func() {
		defer close(ahead)
		packages.ReadKnown(ctx)
		ahead <- packages
	}()
}

func (e *Engine) newPackages() *assist.Packages {
	return assist.NewPackages(e.scratch, e.buildEnv(), e.known)
}

// packages does not wait for the background, which with an empty build cache can take a minute.
func (e *Engine) packages() *assist.Packages {
	select {
	case packages, isNew := <-e.types.ahead:
		if isNew {
			e.types.current = packages
		}
	default:
	}
	if e.types.current == nil {
		e.types.current = e.newPackages()
	}
	return e.types.current
}

// packagesChanged forgets what was read, and reads ahead again if that was asked for.
func (e *Engine) packagesChanged() {
	if e.types.ahead == nil {
		e.types.reset()
	} else {
		e.PrepareCompletion()
	}
}

func (c *typeCache) reset() {
	if c.stop != nil {
		c.stop()
		<-c.ahead
	}
	*c = typeCache{}
}
