//go:build unix

package keeper

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Keeper is the owner's end of a keeper. End it with Close.
type Keeper struct {
	// Confined says that the kernel refuses writes outside [Setup.Writable], and Traced that calls stop for the tracer.
	Confined, Traced bool

	process  *exec.Cmd
	messages *os.File
	files    *os.File // carries each program's outputs
	orders   *gob.Encoder
	replies  chan reply
}

// order is a message to the keeper. The first gives Writable, and each later one has one other field set.
type order struct {
	Writable []string
	Filter   bool
	Run      *Program
	Signal   syscall.Signal
}

// reply is a message from the keeper. A run may have one with Lingering before its last.
type reply struct {
	Thread     int
	Done       bool // a confinement or a filter is in place
	Lingering  []string
	NotStarted string
	Status     syscall.WaitStatus
}

// Start starts a keeper.
func Start(s Setup) (*Keeper, error) {
	k, err := connect()
	if err != nil {
		return nil, fmt.Errorf("starting the helper process that runs programs: %w", err)
	}
	ready, isAlive := k.ask(order{Writable: s.Writable})
	k.Confined = ready.Done
	if isAlive && s.Trace != nil && s.Trace(ready.Thread) {
		ready, isAlive = k.ask(order{Filter: true})
		k.Traced = ready.Done
	}
	if !isAlive {
		k.Close()
		return nil, ErrLost
	}
	return k, nil
}

func (k *Keeper) ask(o order) (r reply, isAlive bool) {
	k.orders.Encode(o) // a lost keeper gives no reply
	r, isAlive = <-k.replies
	return r, isAlive
}

func connect() (*Keeper, error) {
	self, err := Self()
	if err != nil {
		return nil, err
	}
	messages, theirMessages, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirMessages.Close()
	files, theirFiles, err := socketPair()
	if err != nil {
		messages.Close()
		return nil, err
	}
	defer theirFiles.Close()
	k := &Keeper{messages: messages, files: files, orders: gob.NewEncoder(messages), replies: make(chan reply, 2)}
	// In a session of its own, it is spared a signal to the owner's group.
	k.process = &exec.Cmd{Path: self, Args: []string{processName}, ExtraFiles: []*os.File{theirMessages, theirFiles}, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if err := k.process.Start(); err != nil {
		return nil, errors.Join(err, messages.Close(), files.Close())
	}
	go receive(messages, k.replies)
	return k, nil
}

func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "keeper"), os.NewFile(uintptr(ends[1]), "owner"), nil
}

// receive passes on messages until the connection ends.
func receive[M order | reply](from *os.File, to chan<- M) {
	defer close(to)
	for messages := gob.NewDecoder(from); ; {
		var m M
		if messages.Decode(&m) != nil {
			return
		}
		to <- m
	}
}

// Run runs a program until it and all its descendants have ended. The error is a [StartError], an [ExitError],
// [ErrLost], or the cause with which ctx ended.
func (k *Keeper) Run(ctx context.Context, p Program, w Watch) error {
	outputs := syscall.UnixRights(int(w.Stdout.Fd()), int(w.Stderr.Fd()))
	if syscall.Sendmsg(int(k.files.Fd()), []byte{0}, outputs, nil, 0) != nil || k.orders.Encode(order{Run: &p}) != nil {
		return ErrLost
	}
	interrupted, stops := ctx.Done(), w.Stops
	var overdue <-chan time.Time
	for {
		select {
		case r, isAlive := <-k.replies:
			switch {
			case !isAlive:
				return ErrLost
			case r.Lingering != nil:
				w.Lingering(r.Lingering)
				continue
			case overdue != nil:
				return context.Cause(ctx)
			}
			return r.err()
		case <-interrupted:
			interrupted = nil
		case <-overdue:
		}
		signal := syscall.SIGKILL
		if len(stops) > 0 {
			signal, stops = stops[0], stops[1:]
		}
		k.orders.Encode(order{Signal: signal}) // a lost keeper closes its replies
		overdue = time.After(Grace)
	}
}

func (r reply) err() error {
	switch {
	case r.NotStarted != "":
		return StartError{r.NotStarted}
	case r.Status.Signaled():
		return ExitError{-1, r.Status.Signal().String()}
	case r.Status.ExitStatus() != 0:
		return ExitError{Code: r.Status.ExitStatus()}
	}
	return nil
}

// Close ends the keeper, and waits for it.
func (k *Keeper) Close() {
	syscall.Shutdown(int(k.messages.Fd()), syscall.SHUT_RDWR)
	k.process.Wait()
	k.messages.Close()
	k.files.Close()
}
