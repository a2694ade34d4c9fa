package arrayfile

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// HDF5, and so NetCDF-4, is read by the HDF Group's own h5dump. This file makes sense of what that says.

// isHDF5 looks for the signature at the start, and behind a user block such as MATLAB's.
func isHDF5(head []byte) bool {
	return slices.ContainsFunc([]int{0, 512, 1024, 2048, 4096}, func(at int) bool {
		return at < len(head) && bytes.HasPrefix(head[at:], []byte("\x89HDF\r\n\x1A\n"))
	})
}

// hdf5File gathers the datasets of a file.
type hdf5File struct {
	Dataset
	types map[string]ddl // those that have a name, by their path
	// The arrays of under two dimensions are unpacked apart from the others, since the ticks are among them.
	small, large *extraction
	strings      []stringArray
}

// stringArray is a dataset whose strings are yet to be read.
type stringArray struct {
	*Variable
	path          string
	hasCharacters bool
}

func openHDF5(ctx context.Context, file plainFile) (*Dataset, error) {
	described, err := h5dump(ctx, file.path, "--onlyattr")
	if err != nil {
		return nil, err
	}
	h, err := describeHDF5(described, file.path)
	if err != nil {
		return nil, err
	}
	size := plus(h.small.size, h.large.size)
	for _, s := range h.strings {
		size = plus(size, times(Cells(s.Dims), 8))
	}
	if err := file.checkInflation(size); err != nil {
		return nil, err
	}
	return &h.Dataset, h.readStrings(ctx, file.path)
}

func describeHDF5(described ddl, path string) (*hdf5File, error) {
	h := &hdf5File{Dataset: Dataset{Kind: "HDF5 file"}, types: map[string]ddl{}, small: newExtraction(path), large: newExtraction(path)}
	root := described.at(2).block.at(2).block // HDF5 "file" { GROUP "/" { … } }
	if root == nil {
		return nil, errDDL
	}
	h.findTypes("/", root)
	return h, h.addGroup("", root)
}

func (h *hdf5File) findTypes(prefix string, group ddl) {
	for _, o := range group.objects() {
		switch o.keyword {
		case "DATATYPE":
			h.types[prefix+o.name] = o.rest
		case "GROUP":
			h.findTypes(prefix+o.name+"/", o.body())
		}
	}
}

func (h *hdf5File) addGroup(prefix string, group ddl) (err error) {
	for _, a := range attributesOf(group) {
		if a.Name == "_NCProperties" {
			h.Kind = "NetCDF-4 file"
		} else if !isInternal(a) {
			h.Attributes = append(h.Attributes, Attribute{prefix + a.Name, a.Value})
		}
	}
	for _, o := range group.objects() {
		path, body := prefix+o.name, o.body()
		switch {
		case o.keyword == "SOFTLINK", body.at(0).is("HARDLINK"):
			link := &Variable{Name: path}
			h.Variables, err = append(h.Variables, link), link.setStrings(ddl{{text: "a link to " + body.at(1).text}})
		case o.keyword == "GROUP":
			err = h.addGroup(path+"/", body)
		case o.keyword == "DATASET":
			err = h.addDataset(path, body)
		case strings.HasSuffix(o.keyword, "_LINK"):
			h.Unread = append(h.Unread, Unread{path, "its values in another file"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isInternal reports whether an attribute is the bookkeeping of NetCDF-4, or of dimension scales.
func isInternal(a Attribute) bool {
	own := []string{"CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST", "_nc3_strict"}
	return slices.Contains(own, a.Name) || strings.HasPrefix(a.Name, "_Netcdf4")
}

func attributesOf(object ddl) (list []Attribute) {
	for _, o := range object.objects() {
		if o.keyword != "ATTRIBUTE" {
			continue
		}
		e := elementOf(o.body().after("DATATYPE"))
		var values []string
		for _, item := range o.body().after("DATA").at(0).block.leaves() {
			x, err := strconv.ParseFloat(item.text, 64)
			switch {
			case item.quoted:
				item.text = Element{Kind: Bytes}.text([]byte(item.text))
			case e.Kind == Float && err == nil:
				item.text = strconv.FormatFloat(x, 'g', -1, 8*cmp.Or(e.Type().Size(), 8))
			}
			values = append(values, item.text)
		}
		list = append(list, Attribute{o.name, strings.Join(values, ", ")})
	}
	return list
}

func (h *hdf5File) addDataset(path string, body ddl) (err error) {
	v := Variable{Name: strings.Replace(path, "_nc4_non_coord_", "", 1), Attributes: attributesOf(body)}
	if strings.HasPrefix(v.Attribute("NAME"), "This is a netCDF dimension but not a netCDF variable") {
		return nil
	}
	v.Dims, err = dimsOfSpace(body.after("DATASPACE"))
	if err != nil {
		return err
	}
	v.nameDims(path, body)
	v.Attributes = slices.DeleteFunc(v.Attributes, isInternal)
	datatype := body.after("DATATYPE")
	if datatype.at(0).quoted {
		datatype = h.types[datatype[0].text]
	}
	var item record
	switch {
	case datatype.at(0).is("H5T_STRING"):
		h.Variables = append(h.Variables, &v)
		h.strings = append(h.strings, stringArray{&v, path, datatype.at(1).block.after("STRSIZE").at(0).is("1")})
	case item.addHDF5(v.Name, datatype):
		from := h.large
		if len(v.Dims) < 2 {
			from = h.small
		}
		v.store, v.offset, v.strides = &from.store, from.add(path, times(Cells(v.Dims), item.size)), rowMajor(v.Dims, item.size)
		h.addRecords(item, v)
	default:
		h.Unread = append(h.Unread, Unread{v.Name, "a type other than strings, numbers of up to 64 bits, and compounds of such numbers"})
	}
	return nil
}

// dimsOfSpace reads SCALAR, NULL, or SIMPLE { 6 3 / H5S_UNLIMITED 3 }.
func dimsOfSpace(space ddl) ([]Dim, error) {
	switch {
	case space.at(0).is("SCALAR"):
		return nil, nil
	case space.at(0).is("NULL"):
		return []Dim{{}}, nil
	case !space.at(0).is("SIMPLE"):
		return nil, errDDL
	}
	lengths := space.at(1).block
	shape := make([]int64, len(lengths)/2)
	for i := range shape {
		var err error
		if shape[i], err = strconv.ParseInt(lengths[i].text, 10, 64); err != nil {
			return nil, errDDL
		}
	}
	dims, err := dimsOf(shape)
	for i := range dims {
		dims[i].Unlimited = lengths.after("/").at(i).is("H5S_UNLIMITED")
	}
	return dims, err
}

// nameDims calls each dimension by the path of its scale.
func (v *Variable) nameDims(path string, body ddl) {
	if v.Attribute("CLASS") == "DIMENSION_SCALE" && len(v.Dims) > 0 {
		v.Dims[0].Name = path
	}
	for _, o := range body.objects() {
		if o.keyword != "ATTRIBUTE" || o.name != "DIMENSION_LIST" {
			continue
		}
		scales := slices.DeleteFunc(o.body().after("DATA").at(0).block.leaves(), func(i ddlItem) bool { return !i.quoted })
		for i := 0; len(scales) == len(v.Dims) && i < len(scales); i++ {
			v.Dims[i].Name = strings.TrimPrefix(scales[i].text, "/")
		}
	}
}

var hdf5Number = regexp.MustCompile(`^H5T_(?:IEEE|STD)_([FIUB])(8|16|32|64)([LB])E$`)

// elementOf returns the element of a type of numbers, or else the zero one.
func elementOf(datatype ddl) Element {
	if datatype.at(0).is("16-bit") && datatype.at(2).is("floating-point") { // as h5dump called it before version 1.14
		return Element{Float, 2, datatype[1].is("big-endian")}
	}
	m := hdf5Number.FindStringSubmatch(datatype.at(0).text)
	if m == nil {
		return Element{}
	}
	bits, _ := strconv.ParseInt(m[2], 10, 64) // the pattern has checked it
	return Element{map[string]Kind{"F": Float, "I": Int, "U": Uint, "B": Uint}[m[1]], bits / 8, m[3] == "B"}
}

// addHDF5 adds a member of a type, and reports whether that has nothing but numbers.
func (r *record) addHDF5(name string, datatype ddl) bool {
	var inner record
	var shape []int64
	switch parts := datatype.at(1).block; datatype.at(0).text {
	case "H5T_ENUM":
		return r.addHDF5(name, parts)
	case "H5T_ARRAY": // { [2][3] TYPE }
		for length := range strings.SplitSeq(strings.Trim(parts.at(0).text, "[]"), "][") {
			n, err := strconv.ParseInt(length, 10, 64)
			if err != nil {
				return false
			}
			shape = append(shape, n)
		}
		if !inner.addHDF5("", parts[1:]) {
			return false
		}
	case "H5T_COMPOUND": // { TYPE "name" TYPE "name" }
		for len(parts) > 0 {
			end := slices.IndexFunc(parts, func(i ddlItem) bool { return i.quoted })
			if end < 1 || !inner.addHDF5(parts[end].text, parts[:end]) {
				return false
			}
			parts = parts[end+1:]
		}
	default:
		e := elementOf(datatype)
		r.add(member{name: name, element: e})
		return e.Type() != ""
	}
	dims, err := dimsOf(shape)
	r.addRecord(name, inner, dims)
	return err == nil
}

func (h *hdf5File) readStrings(ctx context.Context, path string) error {
	if len(h.strings) == 0 {
		return nil
	}
	args := []string{"--onlyattr=0"}
	for _, s := range h.strings {
		args = append(args, "--dataset=/"+s.path)
	}
	described, err := h5dump(ctx, path, args...)
	if err != nil {
		return err
	}
	datasets := described.at(2).block.objects()
	if len(datasets) != len(h.strings) {
		return errDDL
	}
	for i, s := range h.strings {
		if err := s.setStrings(datasets[i].body().after("DATA").at(0).block); err != nil {
			return err
		}
		if s.hasCharacters {
			s.foldCharacters()
		}
	}
	return nil
}
