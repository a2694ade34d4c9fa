//go:build linux

// These tests drive Chromium and Firefox, through the standard that both speak, WebDriver BiDi. They are a
// module of their own, so that ulplab's users do not depend on what they need.
package browsertests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/internal/testuser"
)

func TestMain(m *testing.M) { testuser.Main(m) }

// object is a JSON object of the protocol.
type object = map[string]any

// scheme is the reader's choice of colours.
type scheme bool

const light, dark scheme = false, true

// browser says how to start one, and what to ask its session for.
type browser struct {
	name  string
	start func(t *testing.T, s scheme) (server *exec.Cmd, capabilities object)
}

var chromium = browser{"Chromium", func(t *testing.T, s scheme) (*exec.Cmd, object) {
	flags := []string{"--headless", "--disable-quic", "--disable-component-update", "--disable-background-networking", "--user-data-dir=" + t.TempDir()}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	if s == dark {
		flags = append(flags, "--force-dark-mode")
	}
	options := object{"binary": testenv.Program(t, "chromium"), "args": flags}
	return exec.Command(testenv.Program(t, "chromedriver"), "--port=0"), object{"goog:chromeOptions": options, "webSocketUrl": true}
}}

var firefox = browser{"Firefox", func(t *testing.T, s scheme) (*exec.Cmd, object) {
	program, profile := testenv.Program(t, "firefox-esr"), t.TempDir()
	if s == dark {
		os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("layout.css.prefers-color-scheme.content-override", 0);`), 0o666)
	}
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	return cmd, object{}
}}

// inEachBrowser runs a test once in each.
func inEachBrowser(t *testing.T, test func(t *testing.T, b browser)) {
	for _, b := range []browser{chromium, firefox} {
		t.Run(b.name, func(t *testing.T) { test(t, b) })
	}
}

var listening = regexp.MustCompile(`(?:started successfully on port |BiDi listening on ws://127.0.0.1:)(\d+)`)

// serve starts a browser or its driver, which runs until the test ends, and returns its port.
func serve(t *testing.T, server *exec.Cmd) (port string) {
	output, _ := server.StdoutPipe()
	server.Stderr, server.SysProcAttr = server.Stdout, &syscall.SysProcAttr{Setpgid: true}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		server.Wait()
		testenv.Until(t, "the browser's processes to end", func() bool { return syscall.Kill(-server.Process.Pid, 0) != nil })
	})
	said := ""
	for lines := bufio.NewScanner(output); lines.Scan(); said += lines.Text() + "\n" {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go io.Copy(io.Discard, output)
			return match[1]
		}
	}
	t.Fatalf("%s did not start:\n%s", server.Path, said)
	return ""
}

// session is the connection to a browser.
type session struct {
	*testing.T
	conn   *websocket.Conn
	lastID int
	events []message // that came while a command was waited for
}

type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error, Message string
}

func connect(t *testing.T, b browser, s scheme) *session {
	server, capabilities := b.start(t, s)
	conn, _, err := websocket.Dial(t.Context(), fmt.Sprintf("ws://127.0.0.1:%s/session", serve(t, server)), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.CloseNow() })
	conn.SetReadLimit(-1)
	connected := &session{T: t, conn: conn}
	call[object](connected, "session.new", object{"capabilities": object{"alwaysMatch": capabilities}})
	return connected
}

// call sends a command, which must succeed, and returns its result.
func call[Result any](s *session, method string, params object) (result Result) {
	s.Helper()
	s.lastID++
	err := wsjson.Write(s.Context(), s.conn, object{"id": s.lastID, "method": method, "params": params})
	var reply message
	for err == nil && reply.ID != s.lastID {
		reply = message{}
		err = wsjson.Read(s.Context(), s.conn, &reply)
		if reply.Method != "" {
			s.events = append(s.events, reply)
		}
	}
	if err == nil && reply.Error == "" {
		err = json.Unmarshal(reply.Result, &result)
	}
	if err != nil || reply.Error != "" {
		s.Fatalf("%s: %v %s %s", method, err, reply.Error, reply.Message)
	}
	return result
}
