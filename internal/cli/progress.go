package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// progress is a bar on standard error. It draws only on a terminal, and only
// once the work has taken a moment.
type progress struct {
	terminal *os.File // or nil
	bar      *progressbar.ProgressBar
	next     time.Time
}

const barSteps = 1000

func newProgress(cmd *cobra.Command) *progress {
	p := &progress{next: time.Now().Add(200 * time.Millisecond)}
	if f, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		p.terminal = f
	}
	return p
}

func (p *progress) due() bool { return p.terminal != nil && !time.Now().Before(p.next) }

// show sets the bar to a share from 0 to 1. With a negative one it spins.
func (p *progress) show(stage string, done float64) {
	if !p.due() {
		return
	}
	p.next = time.Now().Add(80 * time.Millisecond)
	if p.bar == nil {
		steps := barSteps
		if done < 0 {
			steps = -1
		}
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(30),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	p.bar.Describe(stage)
	p.bar.Set(min(int(max(done, 0)*barSteps), barSteps-1))
}

// clear wipes the bar off the terminal.
func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
		p.bar = nil
	}
}
