package analysis

import (
	"encoding/json"
	"strconv"
)

// Tick is a tick that may not exist. The zero value is none, and null in JSON.
type Tick struct {
	N  int64
	OK bool
}

// At returns the tick n.
func At(n int64) Tick { return Tick{n, true} }

// String returns the number, or "none".
func (t Tick) String() string {
	if !t.OK {
		return "none"
	}
	return strconv.FormatInt(t.N, 10)
}

// MarshalJSON implements [json.Marshaler].
func (t Tick) MarshalJSON() ([]byte, error) {
	if !t.OK {
		return []byte("null"), nil
	}
	return json.Marshal(t.N)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Tick) UnmarshalJSON(text []byte) error {
	*t = Tick{OK: string(text) != "null"}
	return json.Unmarshal(text, &t.N)
}
