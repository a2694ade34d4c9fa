// Package valuesonly prepares a log's run for a trace, which holds its values but not its text.
package valuesonly

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// Of returns a run as a trace will hold it. If the log's other text changes, agreement
// with the trace is in doubt.
func Of(ctx context.Context, run data.Stream) (data.Stream, error) {
	log := run.Info().Log
	if log == nil {
		return run, nil
	}
	changing, err := log.Leftover.Changing(ctx)
	if changing == "" {
		return run, err
	}
	const format = "The trace lacks text of the log that may be state, the first being %s. " +
		"Compare the log itself, or import it with --values and that name, or with --ignore."
	return doubted{run, fmt.Sprintf(format, changing)}, err
}

// doubted is a run with one more doubt.
type doubted struct {
	data.Stream
	doubt string
}

func (d doubted) Info() data.Info {
	info := d.Stream.Info()
	info.Doubts = append(slices.Clip(info.Doubts), d.doubt)
	return info
}
