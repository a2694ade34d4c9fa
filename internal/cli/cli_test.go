package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// helperCommands are on PATH during the tests.
var helperCommands = map[string]func(){
	"ulplab": func() { os.Exit(Main(nil, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
}

func TestMain(m *testing.M) { testscript.Main(m, helperCommands) }

func exitCodeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// In a script, "exits N ARGS…" runs ulplab and wants that exit code, and
// "refuses PATTERN ARGS…" wants exit code 2 and one line that matches.
func TestScripts(t *testing.T) {
	exits := func(ts *testscript.TestScript, _ bool, args []string) {
		if got := exitCodeOf(ts.Exec("ulplab", args[1:]...)); strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit code %d, want %s", got, args[0])
		}
	}
	refuses := func(ts *testscript.TestScript, _ bool, args []string) {
		exits(ts, false, append([]string{"2"}, args[1:]...))
		if stderr := ts.ReadFile("stderr"); strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, args[0]) || ts.ReadFile("stdout") != "" {
			ts.Fatalf("want only one line, with %q", args[0])
		}
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: shareCache, Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "refuses": refuses}})
}

// shareCache spares each check the compiling of its libraries.
func shareCache(env *testscript.Env) error {
	cache, _ := os.UserCacheDir() // without one it is only slower
	env.Setenv("XDG_CACHE_HOME", cache)
	return nil
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand(nil).Commands() {
		if !strings.Contains(cmd.Example, "ulplab "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}

// The run cannot end by itself, and tick 200 is printed only after its batch
// was written, so nothing here depends on timing.
func TestAStoppedRunKeepsItsTicks(t *testing.T) {
	signals := map[os.Signal]int{os.Kill: -1, os.Interrupt: 130}
	if runtime.GOOS == "windows" {
		signals = map[os.Signal]int{os.Kill: 1}
	}
	for signal, want := range signals {
		stopped, whole := t.TempDir(), t.TempDir()
		run := exec.Command("ulplab", "run", "--bodies", "50", "--ticks", "100000000", "--csv", "--out", stopped)
		out, _ := run.StdoutPipe()
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(out); lines.Scan() && !strings.HasPrefix(lines.Text(), "200,"); {
		}
		run.Process.Signal(signal)
		io.Copy(io.Discard, out)
		if got := exitCodeOf(run.Wait()); got != want {
			t.Errorf("%v: exit code %d, want %d", signal, got, want)
		}
		var text strings.Builder
		Main(nil, []string{"run", "--bodies", "50", "--ticks", "100", "--out", whole}, nil, io.Discard, &text)
		if code := Main(nil, []string{"diff", stopped, whole}, nil, &text, &text); code != 3 || !strings.Contains(text.String(), "Compared 101 ticks") {
			t.Errorf("%v: diff exits with %d, saying\n%s", signal, code, &text)
		}
	}
}
