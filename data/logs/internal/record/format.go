package record

import (
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
)

// A Format looks at the first lines of a file. If they are of its kind it returns
// the function that reads the file from its start, and otherwise nil.
type Format func(f *File, head []*lineio.Line) ReadFunc

type ReadFunc func(*lineio.Lines) error
