package cell

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"strings"
)

var (
	panicLine    = regexp.MustCompile(`(?m)^(?:panic|fatal error): (.*)`)
	cellPosition = regexp.MustCompile(`cell\[\d+\]:\d+`)
	checkLine    = regexp.MustCompile(`(?m)^cell\[\d+\]:\d+: .*`)
)

// runProgram runs a compiled cell. If that fails, the end of its standard error
// gives the reason.
func (e *Engine) runProgram(ctx context.Context, program string) error {
	cmd := exec.Command(program, e.args...)
	cmd.Dir, cmd.Env = e.cwd, e.environ()
	stderr, err := e.run(ctx, cmd, true)
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	if at := panicLine.FindStringSubmatchIndex(stderr); at != nil {
		message := stderr[at[2]:at[3]]
		if position := cellPosition.FindString(stderr[at[1]:]); position != "" {
			message = position + ": " + message
		}
		return &Failure{Name: "Panic", Message: message}
	}
	if line := checkLine.FindString(stderr); line != "" {
		return errors.New(strings.TrimSpace(line))
	}
	return &Failure{Name: "Exit", Message: "the cell ended with " + err.Error()}
}
