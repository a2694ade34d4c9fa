package analysis

import "github.com/ulplab/ulplab/data"

// hasWorld reports whether a frame has a row of values that belong to no entity,
// such as a dump's box. Entities ascend, so that row is the first.
func hasWorld(f *data.Frame) bool {
	return len(f.Entities) > 0 && f.HasState() && f.Entities[0] == data.World
}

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

// hasEntities reports whether a frame has a row beside that of no entity.
func hasEntities(f *data.Frame) bool { return f.Len() > 1 || f.Len() == 1 && !hasWorld(f) }

// withWorld returns a log's frame with a row for no entity, in which all may be absent.
func withWorld(f *data.Frame, fields []data.Field) *data.Frame {
	if hasWorld(f) {
		return f
	}
	padded := &data.Frame{Tick: f.Tick, Entities: []int64{data.World}}
	for row := range f.Len() {
		padded.Entities = append(padded.Entities, f.Entity(row))
	}
	for i, field := range fields {
		rows := 1
		if f.HasState() {
			rows += f.Columns[i].Len()
		}
		c := data.RawColumn(field, make([]byte, field.Type.Size()*rows)).Clone()
		c.Set(0, data.Absent(field.Type))
		texts := []string{""}
		if f.HasState() {
			copy(c.Bytes()[field.Type.Size():], f.Columns[i].Bytes())
			texts = append(texts, f.Columns[i].Texts()...)
		}
		if field.Type == data.Text {
			c = data.NewTextColumn(field.Name, texts)
		}
		padded.Columns = append(padded.Columns, c)
	}
	return padded
}
