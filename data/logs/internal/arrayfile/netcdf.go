package arrayfile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// The classic formats of NetCDF are a header, the variables of fixed size, and then records. A record
// has one slice of each variable whose first dimension is the unlimited one. All is big-endian, and padded to four bytes.

// The tags of the header's lists.
const (
	dimensionList = 10
	variableList  = 11
	attributeList = 12
)

// netCDFTypes are by their number in a file.
var netCDFTypes = []Element{
	1: {Int, 1, true}, {Bytes, 1, false}, {Int, 2, true}, {Int, 4, true}, {Float, 4, true}, {Float, 8, true},
	{Uint, 1, true}, {Uint, 2, true}, {Uint, 4, true}, {Int, 8, true}, {Uint, 8, true},
}

var errNetCDFHeader = errors.New("its NetCDF header is cut off or damaged")

// netCDFHeader reads the header. After an error every read gives zeros.
type netCDFHeader struct {
	from                    *bufio.Reader
	left                    int64 // bytes
	countBytes, offsetBytes int64
	err                     error
}

func openNetCDF(_ context.Context, file plainFile) (*Dataset, error) {
	room := min(file.Size(), maxHeaderBytes)
	h := &netCDFHeader{from: bufio.NewReader(file), left: room, countBytes: 4, offsetBytes: 8}
	d := &Dataset{Kind: "NetCDF file (64-bit offsets)"}
	switch string(h.bytes(4)) {
	case "CDF\x01":
		d.Kind, h.offsetBytes = "NetCDF file (classic)", 4
	case "CDF\x05":
		d.Kind, h.countBytes = "NetCDF file (CDF-5)", 8
	}
	records := int64(-1) // for a file that was streamed, and so does not say
	if raw := h.bytes(h.countBytes); slices.ContainsFunc(raw, func(b byte) bool { return b != 0xFF }) {
		records = h.decode(raw)
	}
	var dims []Dim
	h.each(dimensionList, func() {
		name, length := h.name(), h.count()
		dims = append(dims, Dim{name, length, length == 0})
	})
	d.Attributes = h.attributes()
	s := file.store()
	h.each(variableList, func() { d.Variables = append(d.Variables, h.variable(dims, s)) })
	if h.err != nil {
		return nil, h.err
	}
	end, err := d.placeNetCDF(records, room-h.left, file.Size())
	if err == nil && !d.Cut {
		d.Stray, err = file.strayBytes(end)
	}
	return d, err
}

func (h *netCDFHeader) bytes(n int64) []byte {
	if h.err != nil || n > h.left {
		h.err = errNetCDFHeader
		return nil
	}
	raw := make([]byte, n)
	_, h.err = io.ReadFull(h.from, raw)
	h.left -= n
	return raw
}

func (h *netCDFHeader) decode(raw []byte) int64 {
	var wide [8]byte
	copy(wide[len(wide)-len(raw):], raw)
	n := binary.BigEndian.Uint64(wide[:])
	if n > math.MaxInt64 {
		h.err = errNetCDFHeader
		return 0
	}
	return int64(n)
}

func (h *netCDFHeader) number(size int64) int64 { return h.decode(h.bytes(size)) }
func (h *netCDFHeader) count() int64            { return h.number(h.countBytes) }

func padded(size int64) int64 { return plus(size, -size&3) }

func (h *netCDFHeader) paddedBytes(n int64) []byte {
	raw := h.bytes(n)
	h.bytes(-n & 3)
	return raw
}

func (h *netCDFHeader) name() string { return Element{Kind: Bytes}.text(h.paddedBytes(h.count())) }

// each calls read for each entry of a list.
func (h *netCDFHeader) each(tag int64, read func()) {
	found, count := h.number(4), h.count()
	if found != tag && (found != 0 || count != 0) {
		h.err = errNetCDFHeader
	}
	for ; count > 0 && h.err == nil; count-- {
		read()
	}
}

func (h *netCDFHeader) element() Element {
	code := h.number(4)
	if code < 1 || code >= int64(len(netCDFTypes)) {
		h.err, code = errNetCDFHeader, 1
	}
	return netCDFTypes[code]
}

func (h *netCDFHeader) attributes() (list []Attribute) {
	h.each(attributeList, func() {
		name, e := h.name(), h.element()
		list = append(list, Attribute{name, e.spell(h.paddedBytes(times(h.count(), e.Size)))})
	})
	return list
}

func (h *netCDFHeader) variable(dims []Dim, s *store) *Variable {
	v := &Variable{Name: h.name(), store: s}
	for rank := h.count(); rank > 0 && h.err == nil; rank-- {
		id := h.count()
		if id >= int64(len(dims)) || dims[id].Unlimited && len(v.Dims) > 0 || len(v.Dims) == MaxDims {
			h.err = errNetCDFHeader
			break
		}
		v.Dims = append(v.Dims, dims[id])
	}
	v.Attributes, v.Element = h.attributes(), h.element()
	h.bytes(h.countBytes) // its size, which is wrong for large ones
	v.offset, v.strides = h.number(h.offsetBytes), rowMajor(v.Dims, v.Element.Size)
	return v
}

func (v *Variable) hasRecords() bool { return len(v.Dims) > 0 && v.Dims[0].Unlimited }

// storedBytes returns the size of a variable, or of one of its records.
func (v *Variable) storedBytes() int64 {
	if v.hasRecords() {
		return v.strides[0]
	}
	return times(Cells(v.Dims), v.Element.Size)
}

// placeNetCDF checks where the variables lie, and gives the records their number and their stride. It returns where the last one ends.
func (d *Dataset) placeNetCDF(records, headerBytes, fileBytes int64) (end int64, err error) {
	var recorded []*Variable
	end = headerBytes
	for _, v := range slices.SortedFunc(slices.Values(d.Variables), func(a, b *Variable) int { return cmp.Compare(a.offset, b.offset) }) {
		if v.offset < end || len(recorded) > 0 && !v.hasRecords() {
			return 0, errNetCDFHeader
		}
		end = plus(v.offset, v.storedBytes())
		if v.hasRecords() {
			recorded = append(recorded, v)
		} else if end > fileBytes {
			return 0, fmt.Errorf("it is cut off within the variable %s", v.Name)
		}
	}
	if len(recorded) > 0 {
		end, err = d.placeRecords(recorded, records, end, fileBytes)
	}
	for _, v := range d.Variables {
		v.foldCharacters()
	}
	return padded(end), err
}

func (d *Dataset) placeRecords(recorded []*Variable, records, firstEnd, fileBytes int64) (end int64, err error) {
	var stride, whole int64
	for _, v := range recorded {
		stride = plus(stride, padded(v.storedBytes()))
	}
	if len(recorded) == 1 { // the records of a single variable are not padded
		stride = recorded[0].storedBytes()
	}
	if firstEnd-recorded[0].offset > stride {
		return 0, errNetCDFHeader
	}
	if fileBytes >= firstEnd {
		whole = 1 + (fileBytes-firstEnd)/stride
	}
	d.Cut = records > whole
	if records < 0 || d.Cut {
		records = whole
	}
	for _, v := range recorded {
		v.Dims[0].Len, v.strides[0] = records, stride
	}
	if records == 0 {
		return recorded[0].offset, nil
	}
	return firstEnd + (records-1)*stride, nil
}
