package runs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/ulplab/ulplab/internal/process"
	"github.com/ulplab/ulplab/internal/wait"
)

// runWasm runs a WASI program in a new instance. It gets the real clock, random
// numbers and files: wazero's stand-ins repeat, which would hide a fault.
func (r *Runner) runWasm(ctx context.Context, p Program, args, env []string, stdout, stderr io.Writer) error {
	code, err := os.ReadFile(p.Path)
	if err != nil {
		return process.StartError{Err: err}
	}
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCloseOnContextDone(true).WithCompilationCache(r.wasmCache))
	defer engine.Close(context.Background())
	module, err := engine.CompileModule(ctx, code)
	if err == nil {
		_, err = wasi_snapshot_preview1.Instantiate(ctx, engine)
	}
	here, errHere := os.Getwd()
	err = errors.Join(err, errHere)
	if err != nil {
		return process.StartError{Err: err}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.limit(p), process.ErrTimeout)
	defer cancel()
	volume := filepath.VolumeName(here)
	inGuest := func(text string) string { return text }
	if volume != "" {
		inGuest = func(text string) string { return filepath.ToSlash(strings.ReplaceAll(text, volume+`\`, `\`)) }
	}
	line := []string{"sim"}
	for _, arg := range args {
		line = append(line, inGuest(arg))
	}
	config := wazero.NewModuleConfig().WithArgs(line...).WithStdout(stdout).WithStderr(stderr).
		WithFSConfig(wazero.NewFSConfig().WithDirMount(volume+string(filepath.Separator), "/")).
		WithRandSource(rand.Reader).WithSysWalltime().WithSysNanotime().
		WithNanosleep(func(ns int64) { wait.For(ctx, time.Duration(ns)) })
	// Go has only one thread there.
	for _, setting := range append(env, "GOMAXPROCS=1", "PWD="+inGuest(here)) {
		if name, value, _ := strings.Cut(setting, "="); name != "" {
			config = config.WithEnv(name, value)
		}
	}
	_, err = engine.InstantiateModule(ctx, module, config)
	if exit, ok := errors.AsType[*sys.ExitError](err); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if ok {
		return fmt.Errorf("exit status %d", exit.ExitCode())
	} else if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return errors.New(first)
	}
	return nil
}
