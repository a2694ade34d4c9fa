package arrayfile

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const npyMagic = "\x93NUMPY"

func openNPY(_ context.Context, file plainFile) (*Dataset, error) {
	d := &Dataset{Kind: "NumPy array"}
	end, err := d.addNPY("", file, file.Size(), file.store())
	if err == nil {
		d.Stray, err = file.strayBytes(end)
	}
	return d, err
}

// npyHeader is the Python dictionary with which an .npy file begins.
type npyHeader struct {
	Type        json.RawMessage `json:"descr"`
	ColumnMajor bool            `json:"fortran_order"`
	Shape       []int64         `json:"shape"`
}

var errNPYHeader = errors.New("its NumPy header is damaged")

// addNPY adds the array of an .npy file, and returns where that ends. Each member of a structured array is a variable.
func (d *Dataset) addNPY(name string, file io.Reader, size int64, s *store) (end int64, err error) {
	h, start, err := readNPYHeader(file)
	if err != nil {
		return 0, err
	}
	dims, err := dimsOf(h.Shape)
	if err != nil {
		return 0, err
	}
	var item record
	if err := item.addNumPy(name, h.Type, nil); err != nil {
		return 0, err
	}
	end = plus(start, times(Cells(dims), item.size))
	if end > size {
		return 0, fmt.Errorf("it is cut off: its array of shape %v takes %d bytes, and it has %d", h.Shape, end-start, max(size-start, 0))
	}
	strides := rowMajor(dims, item.size)
	if h.ColumnMajor {
		slices.Reverse(dims)
		strides = rowMajor(dims, item.size)
		slices.Reverse(dims)
		slices.Reverse(strides)
	}
	d.addRecords(item, Variable{Dims: dims, store: s, offset: start, strides: strides})
	return end, nil
}

func dimsOf(shape []int64) (dims []Dim, err error) {
	if len(shape) > MaxDims || slices.ContainsFunc(shape, func(n int64) bool { return n < 0 }) {
		return nil, fmt.Errorf("it has an array with a negative length, or with more than the limit of %d dimensions", MaxDims)
	}
	for _, n := range shape {
		dims = append(dims, Dim{Len: n})
	}
	return dims, nil
}

func readNPYHeader(file io.Reader) (h npyHeader, end int64, err error) {
	var front [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(file, front[:]); err != nil || !strings.HasPrefix(string(front[:]), npyMagic) {
		return h, 0, errNPYHeader
	}
	lengthBytes := map[byte]int{1: 2, 2: 4, 3: 4}[front[len(npyMagic)]]
	if lengthBytes == 0 {
		return h, 0, fmt.Errorf("it is in version %d of NumPy's format, and only 1 to 3 are known", front[len(npyMagic)])
	}
	var length [4]byte
	_, err = io.ReadFull(file, length[:lengthBytes])
	size := int64(binary.LittleEndian.Uint32(length[:]))
	if err != nil || size > maxHeaderBytes {
		return h, 0, errNPYHeader
	}
	text, err := io.ReadAll(io.LimitReader(file, size))
	if err != nil || json.Unmarshal(pythonAsJSON(text), &h) != nil || h.Type == nil || h.Shape == nil {
		return h, 0, errNPYHeader
	}
	return h, int64(len(front)+lengthBytes) + size, nil
}

// pythonToken matches what a Python literal spells otherwise than JSON does.
var pythonToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|,\s*[)}\]]|[()]|True|False|\d+L`)

func pythonAsJSON(literal []byte) []byte {
	brackets := strings.NewReplacer("(", "[", ")", "]", ",", "", "L", "")
	return pythonToken.ReplaceAllFunc(literal, func(token []byte) []byte {
		if token[0] == '\'' || token[0] == '"' {
			quoted, _ := json.Marshal(string(token[1 : len(token)-1])) // a string always marshals
			return quoted
		}
		return []byte(strings.ToLower(brackets.Replace(string(token))))
	})
}

// addNumPy adds a member of one of NumPy's types: a string such as "<f8", or a list of names, types and shapes.
func (r *record) addNumPy(name string, description json.RawMessage, dims []Dim) error {
	var code string
	if json.Unmarshal(description, &code) == nil {
		return r.addNumPyScalar(name, code, dims)
	}
	var list [][]json.RawMessage
	if json.Unmarshal(description, &list) != nil {
		return errNPYHeader
	}
	var inner record
	for _, entry := range list {
		var part string
		var shape []int64
		if len(entry) < 2 || json.Unmarshal(entry[0], &part) != nil || len(entry) > 2 && json.Unmarshal(entry[2], &shape) != nil {
			return errNPYHeader
		}
		partDims, err := dimsOf(shape)
		if err == nil {
			err = inner.addNumPy(part, entry[1], partDims)
		}
		if err != nil {
			return err
		}
	}
	r.addRecord(name, inner, dims)
	return nil
}

var numPyCode = regexp.MustCompile(`^([<>|])([a-zA-Z])(\d{0,9})(\[\w+\])?$`)

func (r *record) addNumPyScalar(name, code string, dims []Dim) error {
	m := numPyCode.FindStringSubmatch(code)
	if m == nil {
		return errNPYHeader
	}
	letter := m[2]
	size, _ := strconv.ParseInt(m[3], 10, 64) // an object has none
	kinds := map[string]Kind{"f": Float, "c": Float, "i": Int, "m": Int, "M": Int, "u": Uint, "b": Uint, "S": Bytes, "U": Runes}
	e := Element{Kind: kinds[letter], Size: size, BigEndian: m[1] == ">"}
	switch {
	case letter == "O":
		return errors.New("it holds pickled Python objects, which are never loaded, since they can run code; save arrays of numbers")
	case letter == "V" && name == "" && r.size > 0: // padding between members
		r.size = plus(r.size, size)
		return nil
	case letter == "U":
		e.Size *= 4
	case letter == "c":
		e.Size /= 2
		r.addRecord(name, complexOf(e, code), dims)
		return nil
	}
	r.add(member{name: name, element: e, dims: dims, what: "NumPy's type " + code, unit: strings.Trim(m[4], "[]")})
	return nil
}

// complexOf names the parts of a complex number as h5py does.
func complexOf(part Element, code string) (r record) {
	r.add(member{name: "r", element: part, what: "NumPy's type " + code})
	r.add(member{name: "i", element: part, what: "NumPy's type " + code})
	return r
}
