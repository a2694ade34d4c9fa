package arrayfile

import (
	"slices"
	"strings"
)

// record is the layout of a cell that may have several members, as in a structured array or a compound type.
// A plain number is a record of one.
type record struct {
	members []member
	size    int64
}

type member struct {
	name    string
	element Element
	dims    []Dim // if it is an array itself
	unit    string
	what    string // its type in words, should that not be readable

	offset  int64
	strides []int64
}

// add puts a member after the others.
func (r *record) add(m member) {
	m.offset, m.strides = r.size, rowMajor(m.dims, m.element.Size)
	r.members, r.size = append(r.members, m), plus(r.size, times(Cells(m.dims), m.element.Size))
}

// addRecord puts an array of records after the other members. Without dims it is one record.
func (r *record) addRecord(name string, inner record, dims []Dim) {
	for _, m := range inner.members {
		m.name, m.offset = strings.Trim(name+"."+m.name, "."), plus(r.size, m.offset)
		m.dims, m.strides = slices.Concat(dims, m.dims), slices.Concat(rowMajor(dims, inner.size), m.strides)
		r.members = append(r.members, m)
	}
	r.size = plus(r.size, times(Cells(dims), inner.size))
}

// addRecords adds a variable for each member of the records in an array.
func (d *Dataset) addRecords(item record, array Variable) {
	for _, m := range item.members {
		if m.element.Type() == "" {
			d.Unread = append(d.Unread, Unread{m.name, m.what})
			continue
		}
		v := array
		v.Name, v.Element, v.offset = m.name, m.element, plus(array.offset, m.offset)
		v.Dims, v.strides = slices.Concat(array.Dims, m.dims), slices.Concat(array.strides, m.strides)
		if m.unit != "" {
			v.Attributes = []Attribute{{"units", m.unit}}
		}
		d.Variables = append(d.Variables, &v)
	}
}
