//go:build unix

package cell

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/keeper"
	"github.com/ulplab/ulplab/kernel/internal/wire"
)

// serveDisplays is the kernel's end of the display protocol. Call stop once the
// process has ended; it returns when all that was sent has been shown. It calls refuse if the
// process asks for widgets or input.
func serveDisplays(scratch string, cmd *launch.Command, show func(Output), refuse func()) (stop func(), err error) {
	wire.Register()
	dir, err := os.MkdirTemp(scratch, "_pipes")
	if err != nil {
		return nil, err
	}
	var files []*os.File
	tidy := func() {
		for _, f := range files {
			f.Close()
		}
		os.RemoveAll(dir)
	}
	from, back := filepath.Join(dir, "from"), filepath.Join(dir, "back")
	err = errors.Join(syscall.Mkfifo(from, 0o600), syscall.Mkfifo(back, 0o600))
	// Holding both ends of each pipe means that no open ever waits, and that the
	// reader sees the end only when stop lets go.
	for _, end := range []struct {
		path string
		mode int
	}{{from, os.O_RDWR}, {from, os.O_RDONLY}, {back, os.O_RDWR}} {
		f, openErr := os.OpenFile(end.path, end.mode, 0)
		files, err = append(files, f), errors.Join(err, openErr)
	}
	if err != nil {
		tidy()
		return nil, err
	}
	cmd.Env = append(cmd.Env, wire.PipeVariable+"="+from, wire.PipeBackVariable+"="+back)
	done := make(chan struct{})
	go func() {
		defer close(done)
		readDisplays(files[1], files[2], show, refuse)
	}()
	return func() {
		files[0].Close()
		files[2].Close()
		select {
		case <-done:
		case <-time.After(5 * keeper.Grace): // a process that could not be ended holds the pipe
		}
		tidy()
		<-done
	}, nil
}

func readDisplays(from io.Reader, back io.Writer, show func(Output), refuse func()) {
	in, out := gob.NewDecoder(from), gob.NewEncoder(back)
	warned := false
	for {
		var d wire.Display
		err := in.Decode(&d)
		comm, isComm := d.Data[wire.CommType].(wire.CommValue)
		switch {
		case err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrClosed):
			return
		case isComm && comm.Address == wire.SyncAddress:
			out.Encode(wire.CommValue{Address: wire.AckAddress, Value: comm.Value}) // the program may be gone
		case isComm, err != nil && strings.Contains(err.Error(), "gonbui/protocol"), isRequest(d):
			refuse()
			warned = true // what follows in the stream is the rest of that request
		case err == nil:
			show(Output{Data: bundle(d), DisplayID: d.DisplayID})
		case !warned:
			warned = true
			show(Output{Stream: "stderr", Text: "The cell sent something other than a display.\n"})
		}
	}
}

// isRequest reports whether a message has one of the MIME types by which a program asks GoNB for something.
func isRequest(d wire.Display) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(d.Data)), func(mime wire.MIMEType) bool { return strings.HasPrefix(string(mime), "gonb/") })
}

func bundle(d wire.Display) Bundle {
	b := Bundle{}
	for mime, content := range d.Data {
		if text, ok := content.(string); ok && strings.HasSuffix(string(mime), "json") && json.Valid([]byte(text)) {
			b[string(mime)] = json.RawMessage(text)
		} else if raw, err := json.Marshal(content); err == nil { // bytes become base64
			b[string(mime)] = raw
		}
	}
	return b
}
