package analysis

import "github.com/ulplab/ulplab/data"

// hasWorld reports whether a frame has a row of values that belong to no entity,
// such as a dump's box. Entities ascend, so that row is the first.
func hasWorld(f *data.Frame) bool { return f.Len() > 0 && f.Entity(0) == data.World }

// firstEntityRow returns the row at which counts of entities start. The values of
// no entity are passed over, unless they are all there is: then the run as a whole
// is the one thing that is counted.
func firstEntityRow(f *data.Frame) int {
	if hasWorld(f) && f.Len() > 1 {
		return 1
	}
	return 0
}

// firstEntityRow is the same for two runs, whose entities may all be unpaired.
func (j *joined) firstEntityRow() int {
	if hasWorld(&j.a) && len(j.onlyA)+len(j.onlyB) > 0 {
		return 1
	}
	return firstEntityRow(&j.a)
}
