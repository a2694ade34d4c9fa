// Package jupyter serves a cell engine as a Jupyter kernel, by version 5.3 of
// the messaging protocol, over ZeroMQ.
package jupyter

import (
	"encoding/json"
	"fmt"
	"net"
	"strconv"

	"github.com/ulplab/ulplab/internal/textfile"
)

// Connection is the file in which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (c Connection, err error) {
	text, err := textfile.Read(path, 1<<20)
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(text, &c)
	switch {
	case err != nil:
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	case c.IP == "" || min(c.Shell, c.Control, c.Stdin, c.IOPub, c.Heartbeat) <= 0:
		return c, fmt.Errorf("%s is not a Jupyter connection file: it lacks an address or a port", path)
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s asks for the transport %q; this kernel has tcp and ipc", path, c.Transport)
	case c.Key != "" && c.Scheme != "" && c.Scheme != "hmac-sha256":
		return c, fmt.Errorf("%s asks for the signature scheme %q; this kernel has hmac-sha256", path, c.Scheme)
	}
	return c, nil
}

func (c Connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}
