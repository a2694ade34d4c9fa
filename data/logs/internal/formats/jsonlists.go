package formats

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/logs/internal/lineio"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/internal/numeral"
)

// level is an object, flattened.
type level struct {
	names []byte // each ends in a 0
	path  []byte
	record.Texts
	lists   []entityList
	empties int  // lists and objects with nothing in them, which Rest names
	isLeaf  bool // it is an entity, so its lists hold values and no further entities
}

// entityList is a list of objects, or an object of objects.
type entityList struct {
	node int
	name string
}

func (v *level) reset(isLeaf bool) {
	v.names, v.path, v.lists, v.empties, v.isLeaf = v.names[:0], v.path[:0], v.lists[:0], 0, isLeaf
	v.Cells, v.Verbatim, v.Rest = v.Cells[:0], v.Verbatim[:0], v.Rest[:0]
}

// flatten adds what node i holds to a level.
func (j *jsonReader) flatten(v *level, i int) {
	nodes, stem, place, size := j.scanner.nodes, len(v.path), 0, 0
	if nodes[i].kind == '[' {
		for range j.scanner.children(i) {
			size++
		}
	}
	for c := i + 1; c < nodes[i].end && len(v.Cells) <= 2*lineio.MaxColumns; c, place = nodes[c].end, place+1 {
		n := &nodes[c]
		v.path = append(v.path[:stem], n.key[:min(len(n.key), lineio.MaxNameBytes+1)]...)
		if size > 0 {
			v.path = append(v.path, record.Component(place, size)...)
		}
		switch {
		case n.kind == 0 || n.kind == '"':
			v.names = append(append(v.names, v.path...), 0)
			text, verbatim := n.value()
			v.Cells, v.Verbatim = append(v.Cells, text), append(v.Verbatim, verbatim)
		case n.end == c+1:
			v.empties++
			if !j.file.IgnoresText(numeral.View(v.path)) {
				v.Rest = append(append(v.Rest, v.path...), "=[] "...)
			}
		case !v.isLeaf && j.holdsEntities(c):
			v.lists = append(v.lists, entityList{c, string(v.path)})
		default:
			v.path = append(v.path, '.')
			j.flatten(v, c)
		}
	}
	v.path = v.path[:stem]
}

// value returns a scalar as a cell. A string is taken for a number only if that loses nothing of it, unlike "007".
func (n *node) value() (text []byte, verbatim bool) {
	var number numeral.Number
	switch digits := strings.TrimPrefix(numeral.View(n.text), "-"); {
	case n.kind != '"':
		return n.text, false
	case len(n.text) == 0:
		return []byte(`""`), true
	case strings.HasPrefix(digits, "0x"):
		return n.text, false
	case !number.ParseDecimal(n.text), number.Scientific, digits[0] == '+', digits[0] == '.':
		_, isHash := numeral.ParseHash(n.text)
		return n.text, !isHash || len(n.text)%8 != 0 // bits in hexadecimal have one width
	}
	digits := strings.TrimPrefix(numeral.View(n.text), "-")
	isPadded := len(digits) > 1 && digits[0] == '0' && digits[1] != '.' && len(digits)%8 != 0
	hasIdleEnd := strings.Contains(digits, ".") && strings.ContainsAny(digits[len(digits)-1:], "0.")
	return n.text, isPadded || hasIdleEnd
}

// holdsEntities reports whether node i holds nothing but objects, in a list or under the names of entities.
func (j *jsonReader) holdsEntities(i int) bool {
	nodes := j.scanner.nodes
	for c := range j.scanner.children(i) {
		if nodes[c].kind != '{' {
			return false
		}
	}
	_, numbered := numeral.Small(nodes[i+1].key)
	key := strings.ToLower(numeral.View(nodes[i].key))
	singular := strings.TrimSuffix(strings.Replace(key, "ies", "y", 1), "s")
	return nodes[i].kind == '[' || numbered || singular != key && record.Vocabulary[singular].Role == record.EntityRole
}

// entities takes the objects in the lists of a level. Those of a record's only list are
// known by their id, key or place. Where there are other lists, its name comes before that.
func (j *jsonReader) entities(l *lineio.Line, v *level, depth int, tick *int64) error {
	for _, list := range v.lists {
		isOnly := len(v.lists)+v.empties == 1
		if isOnly && tick != nil {
			j.mainList = cmp.Or(j.mainList, list.name)
		}
		in := within{tick: tick, entity: data.World}
		if !isOnly || list.name != j.mainList {
			in.list = list.name + "/"
		}
		place := int64(0)
		for c := range j.scanner.children(list.node) {
			var err error
			key := j.scanner.nodes[c].key
			in.keyed = key != nil
			switch {
			case tick == nil, j.survey != nil: // without a tick, these are the records
			case in.list == "" && !in.keyed:
				in.entity = place
			default:
				in.entity, err = j.file.Entity(fmt.Append(nil, in.list, cmp.Or(string(key), strconv.FormatInt(place, 10))))
			}
			if err := cmp.Or(record.LineError(l, err), j.object(l, c, depth+1, in)); err != nil {
				return err
			}
			place++
		}
	}
	return nil
}
