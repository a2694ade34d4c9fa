package align

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// Shifted is a stream with a number added to its ticks.
type Shifted struct {
	data.Stream
	By    int64
	frame data.Frame
}

func (s *Shifted) Info() data.Info {
	info := s.Stream.Info()
	info.Log = renumberedLog(info.Log, func(tick int64) int64 { return tick + s.By })
	info.Notes = append(slices.Clip(info.Notes), fmt.Sprintf("Its ticks were moved by %+d, as asked.", s.By))
	return info
}

// renumberedLog returns a log whose text has other ticks. log may be nil.
func renumberedLog(log *data.Log, tick func(int64) int64) *data.Log {
	if log == nil {
		return nil
	}
	moved := *log
	moved.Leftover = log.Leftover.Renumbered(tick)
	return &moved
}

func (s *Shifted) Next() (*data.Frame, error) {
	f, err := s.Stream.Next()
	if err != nil {
		return nil, err
	}
	s.frame = *f
	s.frame.Tick += s.By
	return &s.frame, nil
}
