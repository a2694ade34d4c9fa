package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// Lab is a JupyterLab on the shipped notebooks.
type Lab struct {
	// Dir is the notebooks' folder. The default is the checkout's own, and
	// outside a checkout ulplab-notebooks.
	Dir       string
	Kernel    Kernel
	Port      int // 0 takes a free one
	NoBrowser bool
	// Agree is asked before JupyterLab is installed. Nil refuses.
	Agree func(question string) bool
	// Ready is given the address to open, once Jupyter answers.
	Ready func(address string)
	Log   io.Writer // progress, and Jupyter's own warnings
}

func (l Lab) say(format string, args ...any) {
	if l.Log != nil {
		fmt.Fprintln(l.Log, words.Printable(fmt.Sprintf(format, args...)))
	}
}

// Run sets everything up, and returns when Jupyter or ctx ends.
func (l Lab) Run(ctx context.Context, source Source) error {
	if _, err := absolute("go"); err != nil {
		return cell.ErrNoGo
	}
	jupyter, err := l.findJupyter(ctx)
	if err != nil {
		return err
	}
	spec, err := Install(ctx, source, cmp.Or(l.Kernel, Auto))
	if err != nil {
		return err
	}
	l.say("%v", spec)
	shipped := filepath.Join(source.Dir, "notebooks")
	if source.Checkout {
		l.Dir = cmp.Or(l.Dir, shipped)
	}
	l.Dir, err = filepath.Abs(cmp.Or(l.Dir, "ulplab-notebooks"))
	if err != nil {
		return err
	}
	all, kept, err := copyNotebooks(shipped, l.Dir)
	if err != nil {
		return err
	}
	l.say("The notebooks are in %s.", l.Dir)
	if len(kept) > 0 {
		l.say("Your edits to %s were kept. Move a notebook away to get it anew.", words.List(kept))
	}
	if err := trust(ctx, jupyter[0], unchangedNotebooks(source.own, l.Dir)); err != nil {
		l.say("Jupyter could not be told to trust the notebooks, so a slider works only once its cell has run: %v", err)
	}
	if err := l.warm(ctx, source); err != nil {
		return err
	}
	first := "/lab"
	if len(all) > 0 {
		first += "/tree/" + url.PathEscape(all[0])
	}
	return l.serve(ctx, jupyter, first)
}

// warm fetches and compiles what cells import, where its progress and any error
// can be seen. Otherwise the first cell would seem to hang.
func (l Lab) warm(ctx context.Context, source Source) error {
	l.say("Compiling ulplab for the cells. The first time, that can take a minute.")
	cmd := exec.CommandContext(ctx, "go", "build", "-mod=readonly", "./kernel", "./experiments/...")
	cmd.Dir, cmd.Env, cmd.Stderr = source.Dir, append(os.Environ(), "GOWORK=off"), l.Log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("cannot compile ulplab in %s: %w", source.Dir, err)
	}
	return nil
}

// serve runs Jupyter on loopback with a token, whatever the user's own settings
// say. The token goes in a private file, since others can read a command line.
func (l Lab) serve(ctx context.Context, jupyter []string, first string) error {
	address, err := freeAddress(l.Port)
	if err != nil {
		return err
	}
	private, err := os.MkdirTemp("", "ulplab-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(private)
	token, config := rand.Text(), filepath.Join(private, "ulplab_lab.json")
	settings, _ := json.Marshal(map[string]map[string]string{ // strings always marshal
		"IdentityProvider": {"token": token}, "ServerApp": {"root_dir": l.Dir}, "LabApp": {"default_url": first},
	})
	if err := os.WriteFile(config, settings, 0o600); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, jupyter[0], append(jupyter[1:],
		"--config="+config, "--ip=127.0.0.1", fmt.Sprint("--port=", address.Port), "--ServerApp.port_retries=0", "--log-level=WARN", "-y")...)
	if l.NoBrowser {
		cmd.Args = append(cmd.Args, "--no-browser")
	}
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--allow-root")
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = l.Dir, l.Log, l.Log
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for poll := time.Tick(100 * time.Millisecond); ; {
		select {
		case err := <-done:
			if err != nil && ctx.Err() == nil {
				return fmt.Errorf("JupyterLab failed: %w", err)
			}
			return nil
		case <-poll:
			if c, err := net.Dial("tcp", address.String()); err == nil {
				c.Close()
				poll = nil
				if l.Ready != nil {
					l.Ready(fmt.Sprintf("http://%v%s?token=%s", address, first, token))
				}
			}
		}
	}
}

// freeAddress checks that a port on loopback is free. For 0 it tries Jupyter's
// usual one, and then any.
func freeAddress(port int) (*net.TCPAddr, error) {
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: cmp.Or(port, 8888)}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil && port == 0 {
		address.Port = 0
		listener, err = net.ListenTCP("tcp", address)
	}
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr), nil
}
