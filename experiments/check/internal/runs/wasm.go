package runs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/keeper"
)

// wasmVariable makes this executable the host of a WASI program. Its value is a folder for compiled code.
const wasmVariable = "ULPLAB_WASM_HOST"

// inWasmHost returns a command that runs a WASI program, which is then launched like any other.
func inWasmHost(c launch.Command, cache string) (launch.Command, error) {
	self, err := keeper.Self()
	c.Line, c.Env = append([]string{self}, c.Line...), append(c.Env, wasmVariable+"="+cache)
	return c, err
}

// The host is whichever program runs the check, be it ulplab, a cell or a test. So it takes over before main.
func init() {
	cache := os.Getenv(wasmVariable)
	if cache == "" || len(os.Args) < 2 {
		return
	}
	os.Unsetenv(wasmVariable)
	err := runWasm(context.Background(), cache, os.Args[1], os.Args[2:])
	if exit, hasExited := errors.AsType[*sys.ExitError](err); hasExited {
		os.Exit(int(exit.ExitCode()))
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintln(os.Stderr, first)
		os.Exit(1)
	}
	os.Exit(0)
}

// runWasm gives the program the real clock, random numbers and files: wazero's stand-ins repeat, which would hide a fault.
func runWasm(ctx context.Context, cacheDir, path string, args []string) error {
	code, errCode := os.ReadFile(path)
	cache, errCache := wazero.NewCompilationCacheWithDir(cacheDir)
	here, errHere := os.Getwd()
	if err := errors.Join(errCode, errCache, errHere); err != nil {
		return err
	}
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return err
	}
	volume := filepath.VolumeName(here)
	inGuest := func(text string) string { return text }
	if volume != "" {
		inGuest = func(text string) string { return filepath.ToSlash(strings.ReplaceAll(text, volume+`\`, `\`)) }
	}
	line := []string{"sim"}
	for _, arg := range args {
		line = append(line, inGuest(arg))
	}
	config := wazero.NewModuleConfig().WithArgs(line...).WithStdout(os.Stdout).WithStderr(os.Stderr).
		WithFSConfig(wazero.NewFSConfig().WithDirMount(volume+string(filepath.Separator), "/")).
		WithRandSource(rand.Reader).WithSysWalltime().WithSysNanotime().WithSysNanosleep()
	// Go has only one thread there.
	for _, setting := range append(os.Environ(), "GOMAXPROCS=1", "PWD="+inGuest(here)) {
		if name, value, _ := strings.Cut(setting, "="); name != "" {
			config = config.WithEnv(name, value)
		}
	}
	_, err := engine.InstantiateWithConfig(ctx, code, config)
	return err
}
