package logs

// A format looks at the first lines of a file. If they are of its kind it returns
// the function that reads the file from its start, and otherwise nil.
type format func(f *file, head []*line) readFunc

type readFunc func(*lines) error

// formats are tried in order, the most distinctive first. The last takes any text.
var formats = []format{
	patternFormat,
	lammpsFormat,
	xyzFormat,
	groFormat,
	xvgFormat,
	namdFormat,
	jsonFormat,
	tableFormat,
	consoleFormat,
}

func patternFormat(f *file, _ []*line) readFunc {
	if f.options.pattern == nil {
		return nil
	}
	return f.readPattern
}

func lammpsFormat(f *file, head []*line) readFunc {
	if !isLAMMPS(head) {
		return nil
	}
	return f.readLAMMPS
}

func jsonFormat(f *file, head []*line) readFunc {
	j := newJSONReader(f, head)
	if j == nil {
		return nil
	}
	return j.read
}

func tableFormat(f *file, head []*line) readFunc {
	t := newTable(f, head)
	if t == nil {
		return nil
	}
	return t.read
}

func consoleFormat(f *file, head []*line) readFunc {
	return func(r *lines) error {
		r.unwrap = wrapsLists(head)
		return newConsole(f).read(r)
	}
}
