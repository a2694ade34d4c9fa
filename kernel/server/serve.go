package server

import (
	"context"
	"os"
	"os/signal"
	"time"

	"github.com/ulplab/ulplab/kernel/internal/assist"
	"github.com/ulplab/ulplab/kernel/internal/cell"
	"github.com/ulplab/ulplab/kernel/internal/jupyter"
)

// Serve runs the embedded kernel for the Jupyter that wrote connectionFile. It
// returns when told to shut down, when ctx ends, or when Jupyter has died.
// Meanwhile it takes SIGINT as an interrupt of the running cell.
func Serve(ctx context.Context, source Source, connectionFile, version string) error {
	connection, err := jupyter.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	var engine jupyter.Engine
	if working, err := cell.New(source.Dir, "."); err == nil {
		defer working.Close()
		working.PrepareCompletion()
		engine = working
	} else {
		engine = broken{err}
	}
	server, err := jupyter.Listen(connection, engine, version)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	go func() {
		parent, watched := os.Getppid(), os.Getenv("JPY_PARENT_PID") != ""
		for check := time.Tick(time.Second); ctx.Err() == nil; {
			select {
			case <-interrupts:
				server.Interrupt()
			case <-check:
				if watched && os.Getppid() != parent {
					stop()
				}
			}
		}
	}()
	server.Serve(ctx)
	return nil
}

// broken fails every cell with the reason why there is no engine. A kernel that
// exited instead would leave that in a log, and the notebook waiting.
type broken struct{ err error }

func (b broken) Execute(context.Context, int, string, func(cell.Output)) *cell.Failure {
	return &cell.Failure{Name: "Error", Message: b.err.Error()}
}

func (broken) Scratch() string { return "" }

func (broken) Inspect(context.Context, string, int) string { return "" }

func (broken) Complete(_ context.Context, _ string, cursor int) ([]assist.Match, int) {
	return nil, cursor
}
