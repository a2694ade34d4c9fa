// Package testenv finds the outside programs that tests need.
package testenv

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// Missing skips the test, or fails it where ULPLAB_NO_SKIP is set, as in CI.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("ULPLAB_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// IsFull reports whether ULPLAB_FULL is set, as in CI. It adds the other architectures, every
// notebook and the large samples, which take several times as long as all the rest.
func IsFull() bool { return os.Getenv("ULPLAB_FULL") != "" }

// Pick returns what a test uses by default, or in a full run.
func Pick[T any](usual, full T) T {
	if IsFull() {
		return full
	}
	return usual
}

// OnlyInFull leaves a slow test out, unless this is a full run.
func OnlyInFull(t testing.TB) {
	t.Helper()
	if !IsFull() {
		t.Skip("it is slow, and runs with ULPLAB_FULL=1")
	}
}

// Program returns the path of a program, or skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// Root returns the folder of the module, found from the test's own.
func Root(t testing.TB) string {
	t.Helper()
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/ulplab/ulplab").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// Python returns a python3 that has the given modules, or skips the test.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	python := Program(t, "python3")
	for _, m := range modules {
		if exec.Command(python, "-c", "import "+m).Run() != nil {
			Missing(t, "python3 cannot import "+m)
		}
	}
	return python
}

// HasV3 reports whether this is an amd64 machine with FMA that also runs 386
// programs, on which check's examples give the results that the manual shows.
func HasV3() bool {
	return runtime.GOARCH == "amd64" && runtime.GOOS != "darwin" && cpuid.CPU.X64Level() >= 3
}

// Until polls a condition. The time limit only turns a hang into a failure.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
