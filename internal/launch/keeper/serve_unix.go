//go:build unix

package keeper

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/launch/tracer"
)

// processName makes a process a keeper. It does not hold "ulplab", so that pkill leaves it to tidy up.
const processName = "launch-keeper"

// The keeper's ends of its connections.
const (
	messagesFD = 3 + iota
	filesFD
)

func init() {
	if len(os.Args) != 1 || os.Args[0] != processName {
		return
	}
	go serve() // not on the main thread, whose end the owner waits for apart from any tracer
	select {}
}

// server is the keeper's own state.
type server struct {
	orders  chan order
	replies *gob.Encoder
}

// serve never returns. What it restricts holds for its thread, and so for the programs that the thread starts.
func serve() {
	runtime.LockOSThread()
	syscall.CloseOnExec(messagesFD)
	syscall.CloseOnExec(filesFD)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP) // only the owner's end ends it
	adoptOrphans()
	messages := os.NewFile(messagesFD, "owner")
	s := server{make(chan order), gob.NewEncoder(messages)}
	go receive(messages, s.orders)
	first := <-s.orders
	s.replies.Encode(reply{Thread: threadID(), Done: len(first.Writable) > 0 && confine(first.Writable) == nil})
	for o := range s.orders { // a signal here has come too late
		switch {
		case o.Filter:
			s.replies.Encode(reply{Done: tracer.Filter() == nil})
		case o.Run != nil:
			s.replies.Encode(s.run(*o.Run))
		}
	}
	syscall.Exit(0)
}

func (s *server) run(p Program) reply {
	pid, err := start(p)
	if err != nil {
		return reply{NotStarted: fmt.Sprintf("%s: %v", p.Args[0], err)}
	}
	first, all := make(chan syscall.WaitStatus), make(chan struct{})
	go reap(pid, first, all)
	var r reply
	var lingering, killing <-chan time.Time
	kill := func() {
		syscall.Kill(-pid, syscall.SIGKILL)
		killing = time.After(5 * time.Millisecond) // most runs have ended by then
	}
	for orders := s.orders; ; {
		select {
		case <-all:
			return r
		case r.Status = <-first:
			lingering = time.After(Grace)
			if r.Status != 0 || p.EndsWithFirst {
				kill()
			}
		case <-lingering:
			names := []string{"a process"}
			for i, c := range children() {
				names = append(names[:i], c.name)
			}
			s.replies.Encode(reply{Lingering: names})
		case <-killing: // the children of each one that is killed become ours
			for _, c := range children() {
				syscall.Kill(c.pid, syscall.SIGKILL)
			}
			kill()
		case o, hasOwner := <-orders:
			switch {
			case !hasOwner:
				orders = nil
				kill()
			case o.Signal == syscall.SIGKILL:
				kill()
			case o.Signal == syscall.SIGQUIT: // others might dump core
				syscall.Kill(pid, o.Signal)
			default:
				syscall.Kill(-pid, o.Signal)
			}
		}
	}
}

// start starts a program in a process group of its own.
func start(p Program) (pid int, err error) {
	outputs, err := receiveFiles()
	if err != nil {
		return 0, err
	}
	defer syscall.Close(outputs[0])
	defer syscall.Close(outputs[1])
	if p.OneCore {
		restore, err := useOneCore()
		if err != nil {
			return 0, err
		}
		defer restore()
	}
	files := []uintptr{os.Stdin.Fd(), uintptr(outputs[0]), uintptr(outputs[1])}
	return syscall.ForkExec(p.Path, p.Args, &syscall.ProcAttr{Dir: p.Dir, Env: p.Env, Files: files, Sys: &syscall.SysProcAttr{Setpgid: true}})
}

func receiveFiles() (outputs []int, err error) {
	control := make([]byte, syscall.CmsgSpace(2*4))
	_, size, _, _, err := syscall.Recvmsg(filesFD, make([]byte, 1), control, 0)
	if err != nil {
		return nil, err
	}
	messages, _ := syscall.ParseSocketControlMessage(control[:size]) // what is missing is refused below
	if len(messages) == 1 {
		outputs, _ = syscall.ParseUnixRights(&messages[0])
	}
	if len(outputs) != 2 {
		return nil, errors.New("its outputs could not be passed on")
	}
	syscall.CloseOnExec(outputs[0])
	syscall.CloseOnExec(outputs[1])
	return outputs, nil
}

// reap sends the status of the first process, and closes all once no descendant is left.
func reap(pid int, first chan<- syscall.WaitStatus, all chan<- struct{}) {
	defer close(all)
	for {
		var status syscall.WaitStatus
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		if err == syscall.ECHILD {
			break
		}
		if ended == pid {
			first <- status
		}
	}
	for syscall.Kill(-pid, 0) == nil { // where orphans are not adopted, the group stands for them
		time.Sleep(10 * time.Millisecond)
	}
}

// child is a process whose parent is the keeper.
type child struct {
	pid  int
	name string
}
