package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// Param is one setting of a run, as it would be typed.
type Param struct{ Name, Value string }

// Params are a run's settings, in order. In JSON they are one object, in which
// values that spell a number or a boolean are written as such.
type Params []Param

// Get returns the value of a parameter, or "" if there is none.
func (ps Params) Get(name string) string {
	for _, p := range ps {
		if p.Name == name {
			return p.Value
		}
	}
	return ""
}

// String returns the parameters as name=value, with spaces between.
func (ps Params) String() string {
	settings := make([]string, len(ps))
	for i, p := range ps {
		settings[i] = p.Name + "=" + p.Value
	}
	return strings.Join(settings, " ")
}

// Longer numbers stay strings, because many readers would round them.
var bareValue = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d\d?)?)$`)

// MarshalJSON implements [json.Marshaler].
func (ps Params) MarshalJSON() ([]byte, error) {
	out := []byte("{")
	for i, p := range ps {
		if i > 0 {
			out = append(out, ',')
		}
		name, _ := json.Marshal(p.Name) // a string always marshals
		value := []byte(p.Value)
		if !bareValue.Match(value) {
			value, _ = json.Marshal(p.Value)
		}
		out = append(append(append(out, name...), ':'), value...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (ps *Params) UnmarshalJSON(text []byte) error {
	d := json.NewDecoder(bytes.NewReader(text))
	if open, err := d.Token(); err != nil || open != json.Delim('{') {
		return errors.New("the parameters are not a JSON object")
	}
	*ps = nil
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return err
		}
		var raw json.RawMessage
		if err := d.Decode(&raw); err != nil {
			return err
		}
		var p Param
		p.Name, _ = key.(string)
		if json.Unmarshal(raw, &p.Value) != nil {
			p.Value = string(raw)
		}
		*ps = append(*ps, p)
	}
	return nil
}
