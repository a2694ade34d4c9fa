package kernel

import (
	"cmp"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/ulplab/ulplab/kernel/internal/wire"
)

// client is the program's end of the display protocol.
type client struct {
	mu   sync.Mutex
	out  *gob.Encoder
	back *gob.Decoder // nil if GoNB's own client is in the program and reads it
}

// notebook returns the client, or nil outside a notebook.
var notebook = sync.OnceValue(connect)

func connect() *client {
	out, back := os.Getenv(wire.PipeVariable), os.Getenv(wire.PipeBackVariable)
	// A program that the cell starts would garble the pipe, so it prints text.
	if out == "" || back == "" || os.Getenv(ownerVariable) == out {
		return nil
	}
	os.Setenv(ownerVariable, out)
	w, err := os.OpenFile(out, os.O_WRONLY, 0)
	if err != nil {
		return nil
	}
	c := &client{out: gob.NewEncoder(w)}
	if wire.Register() {
		r, err := os.Open(back)
		if err != nil {
			return nil
		}
		c.back = gob.NewDecoder(r)
	}
	return c
}

const ownerVariable = "ULPLAB_PIPE_TAKEN"

// display returns once the kernel has the output. GoNB drops whatever it has
// not read when the program exits.
func (c *client) display(id string, content map[string][]byte) {
	d := wire.Display{Data: map[wire.MIMEType]any{}, DisplayID: id}
	for mime, raw := range content {
		d.Data[wire.MIMEType(mime)] = string(raw)
		if isBinary(mime) {
			d.Data[wire.MIMEType(mime)] = raw
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	send := c.sendAndSync
	if c.back == nil {
		send = c.sendAndFlush
	}
	if err := send(d); err != nil {
		fmt.Fprintf(os.Stderr, "kernel: an output did not reach the notebook: %v\n", err)
	}
}

func (c *client) sendAndSync(d wire.Display) error {
	request := wire.Display{Data: map[wire.MIMEType]any{wire.CommType: wire.CommValue{Address: wire.SyncAddress, Value: 0}}}
	err := cmp.Or(c.out.Encode(d), c.out.Encode(request))
	for reply := (wire.CommValue{}); err == nil && reply.Address != wire.AckAddress; {
		err = c.back.Decode(&reply)
	}
	return err
}

// sendAndFlush needs no answer. It sends the output again as an update of
// itself, padded beyond what a pipe holds. That write cannot end before the
// kernel has dealt with the first copy and read on.
func (c *client) sendAndFlush(d wire.Display) error {
	const beyondAnyPipe = 1<<20 + 1<<16
	d.DisplayID = cmp.Or(d.DisplayID, rand.Text())
	again := d
	again.Padding = make([]byte, beyondAnyPipe)
	return cmp.Or(c.out.Encode(d), c.out.Encode(again))
}

func isBinary(mime string) bool {
	return mime == "application/pdf" || strings.HasPrefix(mime, "image/") && mime != "image/svg+xml"
}
