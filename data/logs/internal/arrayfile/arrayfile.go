// Package arrayfile reads files of named arrays: NumPy's, NetCDF and HDF5. It knows nothing of ticks.
//
// [Open] reads only what a file says about itself, and checks that against its size. The values
// are read later, a slice at a time, through a [Reader].
package arrayfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// The limits of a file, which docs/arrays.md lists.
const (
	MaxDims        = 32
	MaxVariables   = 8192
	maxHeaderBytes = 64 << 20
	maxInflation   = 2000    // of a compressed file, once past freeInflation
	freeInflation  = 1 << 30 // bytes
)

// Dataset is what a file holds. It is never changed, and keeps no file open.
type Dataset struct {
	Kind       string // such as "NetCDF file (CDF-5)"
	Variables  []*Variable
	Attributes []Attribute // of the file and its groups
	// Unread lists the parts of the file that cannot be read.
	Unread []Unread
	// Cut means that the file stops within a record. The dimension of records has only the whole ones.
	Cut bool
	// Stray counts the bytes after all that the file says it has, unless those are zeros.
	Stray int64
}

// Unread is a part of a file that is no array of numbers or strings.
type Unread struct{ Name, What string }

// Variable is an array.
type Variable struct {
	Name       string // "" for the one array of an .npy file
	Dims       []Dim
	Attributes []Attribute
	Element    Element

	store   *store
	offset  int64
	strides []int64 // in bytes, by dimension
}

// Dim is a dimension of an array.
type Dim struct {
	Name      string // "" if the file gives none
	Len       int64
	Unlimited bool
}

// Attribute is a named value, as text. Numbers are the shortest that read back, with ", " between them.
type Attribute struct{ Name, Value string }

// Attribute returns the value of one of the variable's attributes, or "".
func (v *Variable) Attribute(name string) string {
	i := slices.IndexFunc(v.Attributes, func(a Attribute) bool { return a.Name == name })
	if i < 0 {
		return ""
	}
	return v.Attributes[i].Value
}

// Cells returns the product of some dimensions, or [math.MaxInt64] if that is less.
func Cells(dims []Dim) int64 {
	cells := int64(1)
	for _, d := range dims {
		cells = times(cells, d.Len)
	}
	return cells
}

// times and plus stop at [math.MaxInt64], so that no size in a damaged file wraps around to a small one.
func times(a, b int64) int64 {
	if b != 0 && a > math.MaxInt64/b {
		return math.MaxInt64
	}
	return a * b
}

func plus(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// rowMajor returns the strides of an array whose last index runs fastest.
func rowMajor(dims []Dim, itemBytes int64) []int64 {
	strides := make([]int64, len(dims))
	for i, d := range slices.Backward(dims) {
		strides[i], itemBytes = itemBytes, times(itemBytes, d.Len)
	}
	return strides
}

// foldCharacters makes an array of characters one of strings, which run along its last dimension.
func (v *Variable) foldCharacters() {
	last := len(v.Dims) - 1
	if v.Element != (Element{Kind: Bytes, Size: 1}) || last < 0 || v.Dims[last].Unlimited || v.Dims[last].Len == 0 {
		return
	}
	v.Element.Size, v.Dims, v.strides = v.Dims[last].Len, v.Dims[:last], v.strides[:last]
}

// format is a kind of file, which is known by its first bytes.
type format struct {
	has  func(head []byte) bool
	open func(ctx context.Context, file plainFile) (*Dataset, error)
}

var formats = []format{
	{startsWith(npyMagic), openNPY},
	{isNPZ, openNPZ},
	{startsWith("CDF\x01", "CDF\x02", "CDF\x05"), openNetCDF},
	{isHDF5, openHDF5},
}

func startsWith(magics ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return strings.HasPrefix(string(head), magic) })
	}
}

// headBytes is how much of a file's start shows its format.
const headBytes = 8 << 10

// Is reports whether a file that starts with head is one of arrays.
func Is(head []byte) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return f.has(head) })
}

// plainFile is an open file on a disk.
type plainFile struct {
	*io.SectionReader
	path string
}

// Open reads the description of the arrays in a file, which must stay where it is while they are read.
func Open(ctx context.Context, path string) (*Dataset, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(headBytes, info.Size()))
	if _, err := io.ReadFull(opened, head); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(formats, func(f format) bool { return f.has(head) })
	if i < 0 {
		return nil, errors.New("it is no file of arrays")
	}
	d, err := formats[i].open(ctx, plainFile{io.NewSectionReader(opened, 0, info.Size()), path})
	if err == nil && len(d.Variables) > MaxVariables {
		return nil, fmt.Errorf("it has more than the limit of %d variables", MaxVariables)
	}
	return d, err
}

// strayBytes returns how many bytes the file has from an offset on, or 0 if they are all zeros, with which some writers pad.
func (f plainFile) strayBytes(offset int64) (int64, error) {
	buf := make([]byte, min(max(f.Size()-offset, 0), 1<<20))
	for at := offset; at < f.Size(); at += int64(len(buf)) {
		n, err := f.ReadAt(buf, at)
		if err != nil && err != io.EOF {
			return 0, err
		}
		if bytes.Count(buf[:n], []byte{0}) < n {
			return f.Size() - offset, nil
		}
	}
	return 0, nil
}

// checkInflation refuses a compressed file that claims to hold far more than real ones of its size do.
func (f plainFile) checkInflation(unpacked int64) error {
	if unpacked > freeInflation && unpacked/maxInflation > f.Size() {
		return fmt.Errorf("its arrays take %d MiB, which is more than the limit of %d times its size", unpacked>>20, maxInflation)
	}
	return nil
}
