package jupyter

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"sync"

	"github.com/go-zeromq/zmq4"

	"github.com/ulplab/ulplab/kernel/internal/assist"
	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// Engine is what runs the cells.
type Engine interface {
	Execute(ctx context.Context, count int, source string, emit func(cell.Output)) *cell.Failure
	Complete(ctx context.Context, source string, cursor int) (matches []assist.Match, start int)
	Inspect(ctx context.Context, source string, cursor int) string
	// Scratch returns a folder that lasts as long as the engine.
	Scratch() string
}

// Server is a kernel that is listening.
type Server struct {
	codec
	engine  Engine
	version string

	shell, control, iopub zmq4.Socket
	sockets               []zmq4.Socket
	stop                  context.CancelFunc

	// These belong to the goroutine that answers the shell.
	queue    chan request
	aborting int // requests that were waiting when a cell failed
	count    int
	shown    map[string]bool // display IDs

	mu        sync.Mutex
	interrupt context.CancelFunc // of the running cell, or nil
}

// Listen opens the kernel's five sockets.
func Listen(c Connection, engine Engine, version string) (*Server, error) {
	s := &Server{codec: codec{[]byte(c.Key), rand.Text()}, engine: engine, version: version, queue: make(chan request, 4096), shown: map[string]bool{}}
	for _, port := range []int{c.Shell, c.Control, c.Heartbeat, c.Stdin, c.IOPub} {
		create := zmq4.NewRouter
		if port == c.IOPub {
			create = zmq4.NewPub
		}
		socket := create(context.Background(), zmq4.WithLogger(log.New(io.Discard, "", 0)))
		s.sockets = append(s.sockets, socket)
		if err := socket.Listen(c.endpoint(port)); err != nil {
			s.close()
			return nil, fmt.Errorf("cannot listen on %s: %w", c.endpoint(port), err)
		}
	}
	s.shell, s.control, s.iopub = s.sockets[0], s.sockets[1], s.sockets[4]
	return s, nil
}

// Serve answers until it is asked to shut down, or ctx ends. Jupyter restarts a
// kernel by shutting it down and starting another.
func (s *Server) Serve(ctx context.Context) {
	defer s.close()
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	go func() {
		for beat := s.sockets[2]; ; {
			ping, err := beat.Recv()
			if err != nil {
				return
			}
			beat.SendMulti(ping) // a client that has gone needs no answer
		}
	}()
	go s.receive(s.control, func(r request) { s.handle(ctx, r) })
	go s.receive(s.shell, func(r request) {
		select {
		case s.queue <- r:
		case <-ctx.Done():
		}
	})
	s.publish(request{header: []byte("{}")}, "status", object{"execution_state": "starting"})
	for ctx.Err() == nil {
		select {
		case r := <-s.queue:
			s.handle(ctx, r)
		case <-ctx.Done():
		}
	}
}

// Interrupt ends the running cell, if there is one.
func (s *Server) Interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.interrupt != nil {
		s.interrupt()
	}
}

func (s *Server) receive(socket zmq4.Socket, handle func(request)) {
	for {
		message, err := socket.Recv()
		if err != nil {
			return
		}
		if r, ok := s.decode(message.Frames); ok {
			r.socket = socket
			handle(r)
		}
	}
}

func (s *Server) publish(cause request, kind string, content object) {
	s.iopub.SendMulti(s.encode([][]byte{[]byte(kind)}, cause.header, kind, content)) // it only queues
}

func (s *Server) close() {
	for _, socket := range s.sockets {
		socket.Close()
	}
}
