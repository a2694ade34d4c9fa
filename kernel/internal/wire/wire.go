// Package wire is GoNB's display protocol: how a cell's program sends rich
// output to its kernel, as encoding/gob over two named pipes.
//
// gob matches structs by their field names. Every type here has a name of its
// own, so that its description cannot clash on the pipe with one that GoNB's
// client sends from the same program.
package wire

import (
	"encoding/gob"
	"sync"
)

// The environment variables that name the pipes.
const (
	PipeVariable     = "GONB_PIPE"      // from the program
	PipeBackVariable = "GONB_PIPE_BACK" // to the program
)

// MIMEType is the key of a display's content.
type MIMEType string

// Display is one output. Sending an ID again replaces that output.
type Display struct {
	Data      map[MIMEType]any // a string, bytes for a binary type, or a CommValue
	DisplayID string
	Padding   []byte // unknown to GoNB, which skips it
}

// CommValue is a message that is not shown.
type CommValue struct {
	Address string
	Value   any
}

// A program sends a CommValue of this type to SyncAddress, and the kernel
// answers to AckAddress once it has handled all that came before.
const (
	CommType    = MIMEType("gonb/comm_value")
	SyncAddress = "#gonbui/sync"
	AckAddress  = "#gonbui/sync_ack"
)

// These types are ulplab's own. Their content is "name = value".
const (
	MetricType     MIMEType = "application/x-ulplab-metric"
	TickMetricType MIMEType = "application/x-ulplab-tick-metric"
)

// Register gives CommValue the gob name that GoNB expects. It reports false if
// GoNB's own package is in the program and holds that name. It must not be
// called before main, when that package may have yet to take it.
var Register = sync.OnceValue(func() (ok bool) {
	defer func() { ok = recover() == nil }()
	gob.RegisterName("github.com/janpfeifer/gonb/gonbui/protocol.CommValue", CommValue{})
	return true
})
