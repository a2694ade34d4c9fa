package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/kernel/internal/cell"
)

// Kernel names the program that runs a notebook's cells.
type Kernel string

// The kernels.
const (
	Auto     Kernel = "auto" // GoNB where it is installed, else Embedded
	GoNB     Kernel = "gonb"
	Embedded Kernel = "embedded"
)

// Installed describes a kernelspec that was written.
type Installed struct {
	Dir    string
	Kernel Kernel
	Reason string // why Auto did not choose GoNB
}

type kernelspec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

// Install registers the kernelspec named ulplab with the user's Jupyter. For the
// embedded kernel it copies the running program, which must be ulplab, beside
// the kernelspec: under go run the original is about to vanish.
func Install(ctx context.Context, source Source, want Kernel) (Installed, error) {
	goProgram, err := absolute("go")
	if err != nil {
		return Installed{}, cell.ErrNoGo
	}
	data, err := jupyterDataDir()
	if err != nil {
		return Installed{}, err
	}
	done := Installed{Dir: filepath.Join(data, "kernels", "ulplab"), Kernel: Embedded}
	program := filepath.Join(done.Dir, "ulplab")
	spec := kernelspec{Argv: []string{program, "kernel", "start", "{connection_file}"}, DisplayName: "Go (ulplab)", Language: "go", InterruptMode: "message"}
	if source.Checkout {
		spec.Argv = append(spec.Argv, "--source", source.Dir)
	}
	tools := []string{goProgram}
	if want != Embedded {
		gonb, goimports, err := findGoNB(ctx, source)
		switch {
		case err == nil:
			done.Kernel, tools = GoNB, append(tools, goimports)
			spec.Argv = []string{gonb, "--kernel", "{connection_file}", "-go_work=" + source.Dir}
		case want == GoNB:
			return Installed{}, err
		default:
			done.Reason = err.Error()
		}
	}
	spec.Env = kernelEnv(tools)
	if done.Kernel == Embedded {
		err = outdir.CopySelf(program)
	}
	if err != nil {
		return Installed{}, err
	}
	text, _ := json.MarshalIndent(spec, "", "  ") // strings always marshal
	return done, outdir.WriteFile(filepath.Join(done.Dir, "kernel.json"), append(text, '\n'))
}

func absolute(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH", program)
	}
	return filepath.Abs(path)
}

// findGoNB asks for the flag that it needs rather than for the version, since
// later releases still call themselves v0.11.1.
func findGoNB(ctx context.Context, source Source) (gonb, goimports string, err error) {
	gonb, err = absolute("gonb")
	if err != nil {
		return "", "", err
	}
	goimports, err = absolute("goimports")
	if err != nil {
		return "", "", fmt.Errorf("GoNB needs goimports, and %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if usage, _ := exec.CommandContext(ctx, gonb, "-help").CombinedOutput(); !bytes.Contains(usage, []byte("-go_work")) {
		return "", "", errors.New("gonb has no -go_work flag, so it is older than v0.11.3")
	}
	if strings.Contains(source.Dir, ",") {
		return "", "", fmt.Errorf("GoNB cannot take a path with a comma, such as %s", source.Dir)
	}
	return gonb, goimports, nil
}

// kernelEnv lets the kernel find its tools when an editor starts it with another
// PATH, and undoes settings that would break its workspace. Jupyter expands $.
func kernelEnv(tools []string) map[string]string {
	literal := strings.NewReplacer("$", "$$").Replace
	var dirs []string
	for _, tool := range tools {
		dirs = append(dirs, literal(filepath.Dir(tool)))
	}
	env := map[string]string{"PATH": strings.Join(append(slices.Compact(dirs), "${PATH}"), string(os.PathListSeparator)), "GOWORK": ""}
	if flags, _ := exec.Command(tools[0], "env", "GOFLAGS").Output(); bytes.Contains(flags, []byte("-mod=")) {
		env["GOFLAGS"] = literal(strings.TrimSpace(string(flags))) + " -mod=readonly"
	}
	return env
}

func jupyterDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		return "", cell.Supported()
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}

// String says in a sentence or two what was installed.
func (i Installed) String() string {
	text := fmt.Sprintf("The kernel \"ulplab\" is registered in %s, and runs on ", i.Dir)
	switch {
	case i.Kernel == GoNB:
		return text + "GoNB."
	case i.Reason != "":
		return text + "the embedded engine, since " + i.Reason + "."
	}
	return text + "the embedded engine."
}
