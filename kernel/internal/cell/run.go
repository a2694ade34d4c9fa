package cell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/launch"
)

var (
	// Go lists each panic that was recovered before the one that ends the program.
	panicLine    = regexp.MustCompile(`(?m)^(?:panic|fatal error): (?:.*\n(?:\t\t.*\n)*\tpanic: )*(.*)`)
	cellPosition = regexp.MustCompile(`cell\[\d+\]:\d+`)
	checkLine    = regexp.MustCompile(`(?m)^cell\[\d+\]:\d+: .*`)
)

// quitLine starts the stack traces that Go prints on SIGQUIT.
const quitLine = "SIGQUIT: quit"

var errNeedsGoNB = errors.New("the cell uses GoNB's widgets or input, so it needs GoNB (https://github.com/janpfeifer/gonb); kernel.Sliders works on both kernels")

// process says how to run something.
type process struct {
	launch.Command
	// isCell means that it is a cell's program, which can speak the display protocol, and
	// which is asked for its stack traces when it is interrupted.
	isCell         bool
	handlesSignals bool // it is then interrupted as usual first
}

// runProgram runs a compiled cell, and returns the end of its standard error.
func (e *Engine) runProgram(ctx context.Context, program string, decls []decl) (stderr string, err error) {
	os.Remove(e.stageFile())
	cmd := launch.Command{Line: append([]string{program}, e.args...), Dir: e.cwd, Env: append(e.environ(), stageVariable+"="+e.stageFile())}
	handlesSignals := slices.ContainsFunc(decls, func(d decl) bool { return slices.Contains(d.uses, "signal") })
	return e.run(ctx, process{cmd, true, handlesSignals})
}

// launch runs a command, and ends what it leaves running. The error is how it ended.
func (e *Engine) launch(ctx context.Context, c launch.Command) error {
	c.EndsWithFirst = true
	end, err := e.launcher.Run(ctx, c)
	return cmp.Or(err, end.Err)
}

// whyItFailed explains the error of a cell's program from its standard error.
func whyItFailed(ctx context.Context, err error, stderr string) *Failure {
	_, exited := errors.AsType[launch.ExitError](err)
	panicked, checked := panicLine.FindStringSubmatchIndex(stderr), checkLine.FindString(stderr)
	switch {
	case ctx.Err() != nil:
		return stopped(ctx, whereItWas(stderr))
	case !exited:
		return &Failure{Name: "Error", Message: err.Error()}
	case panicked != nil:
		return &Failure{Name: "Panic", Message: at(cellPosition.FindString(stderr[panicked[1]:]), stderr[panicked[2]:panicked[3]])}
	case checked != "":
		return &Failure{Name: "Error", Message: strings.TrimSpace(checked)}
	}
	return &Failure{Name: "Exit", Message: "the cell ended with " + err.Error()}
}

func stopped(ctx context.Context, position string) *Failure {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Failure{Name: "TimeOut", Message: at(position, context.Cause(ctx).Error())}
	}
	return &Failure{Name: "Interrupted", Message: at(position, "the cell was interrupted")}
}

func at(position, message string) string {
	if position == "" {
		return message
	}
	return position + ": " + message
}

// whereItWas returns the line of the main goroutine in the traces after an interrupt, or else that of any.
func whereItWas(stderr string) string {
	_, traces, _ := strings.Cut(stderr, quitLine)
	_, main, _ := strings.Cut(traces, "\ngoroutine 1 ")
	main, _, _ = strings.Cut(main, "\n\n")
	return cellPosition.FindString(main + "\n" + traces)
}
