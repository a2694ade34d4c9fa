package arrayfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// DDL is the text in which h5dump describes a file: words, quoted strings, and blocks in braces.

// ddlItem is a word, a string or a block.
type ddlItem struct {
	text   string
	quoted bool
	block  ddl // nil unless it is one
}

type ddl []ddlItem

var (
	// ddlName matches a line that names an object. h5dump escapes nothing in a name.
	ddlName  = regexp.MustCompile(`^\s*(HDF5|GROUP|DATASET|ATTRIBUTE|SOFTLINK|EXTERNAL_LINK|USERDEFINED_LINK|HARDLINK|LINKTARGET|TARGETFILE|TARGETPATH) "(.*)"( \{)?\s*$`)
	ddlToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[{}/]|[^\s{}(),;"]+`)
	// ddlEscape allows for the bytes from 128 on, which h5dump prints as negative integers of 32 bits.
	ddlEscape = regexp.MustCompile(`\\(37777777[4-7][0-7]{2}|[0-7]{3}|.)`)

	errDDL = errors.New("h5dump describes it in a way that is not understood")
)

func parseDDL(text string) (ddl, error) {
	open := []ddl{{}}
	add := func(item ddlItem) { open[len(open)-1] = append(open[len(open)-1], item) }
	for line := range strings.Lines(text) {
		if m := ddlName.FindStringSubmatch(line); m != nil {
			add(ddlItem{text: m[1]})
			add(ddlItem{text: m[2], quoted: true})
			line = m[3]
		}
		for _, token := range ddlToken.FindAllString(line, -1) {
			switch {
			case token == "{":
				open = append(open, ddl{})
			case token == "}" && len(open) == 1:
				return nil, errDDL
			case token == "}":
				block := open[len(open)-1]
				open = open[:len(open)-1]
				add(ddlItem{block: block})
			case token[0] == '"':
				add(ddlItem{text: unescapeDDL(token[1 : len(token)-1]), quoted: true})
			default:
				add(ddlItem{text: token})
			}
		}
	}
	if len(open) > 1 {
		return nil, errDDL
	}
	return open[0], nil
}

func unescapeDDL(text string) string {
	return ddlEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 32); err == nil {
			return string([]byte{byte(code)})
		}
		if plain, err := strconv.Unquote(`"` + escape + `"`); err == nil {
			return plain
		}
		return escape[1:]
	})
}

// at returns item i, or an empty one.
func (d ddl) at(i int) ddlItem {
	if i < len(d) {
		return d[i]
	}
	return ddlItem{}
}

func (i ddlItem) is(word string) bool { return !i.quoted && i.text == word }

// after returns what follows a keyword, or nil.
func (d ddl) after(keyword string) ddl {
	for i, item := range d {
		if item.is(keyword) {
			return d[i+1:]
		}
	}
	return nil
}

// ddlObject is a keyword, a name, and all that follows.
type ddlObject struct {
	keyword, name string
	rest          ddl
}

func (o ddlObject) body() ddl { return o.rest.at(0).block }

// objects returns each keyword that a name follows.
func (d ddl) objects() (list []ddlObject) {
	for i, item := range d {
		if !item.quoted && item.block == nil && d.at(i+1).quoted {
			list = append(list, ddlObject{item.text, d[i+1].text, d[i+2:]})
		}
	}
	return list
}

// leaves returns the words and strings at any depth.
func (d ddl) leaves() (list ddl) {
	for _, item := range d {
		if item.block == nil {
			list = append(list, item)
		}
		list = append(list, item.block.leaves()...)
	}
	return list
}
