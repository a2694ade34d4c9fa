//go:build linux

package cli

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ulplab/ulplab/internal/testenv"
)

func ulplab(t *testing.T, want int, args ...string) string {
	t.Helper()
	out, err := exec.Command("ulplab", args...).CombinedOutput()
	if exitCodeOf(err) != want {
		t.Fatalf("ulplab %q: %v, want exit code %d\n%s", args, err, want, out)
	}
	return string(out)
}

func sweepArgs(dir string, more ...string) []string {
	return append(strings.Fields("sweep ulp-growth bodies=300 ticks=250 replicate=1..24 --traces checksums --out"), append([]string{dir}, more...)...)
}

func results(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "results.csv"))
	return string(text)
}

// until polls a condition. The time limit only turns a hang into a failure.
func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// Wherever each kill happens to land, the end must be the same.
func TestAKilledSweepResumes(t *testing.T) {
	whole, killed := t.TempDir(), t.TempDir()
	ulplab(t, 0, sweepArgs(whole)...)
	for _, stage := range []struct {
		pattern string
		files   int
	}{{"sweep.json", 1}, {"traces/*", 3}, {"traces/*/*/run.json", 20}, {"traces/*", 20}, {"results.arrow", 1}} {
		cmd := exec.Command("ulplab", sweepArgs(killed)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		until(t, stage.pattern, func() bool {
			files, _ := filepath.Glob(filepath.Join(killed, stage.pattern))
			return len(files) >= stage.files
		})
		cmd.Process.Kill()
		cmd.Wait()
	}
	ulplab(t, 0, sweepArgs(killed)...)
	if results(killed) != results(whole) || strings.Count(results(whole), ",done,") != 24 {
		t.Errorf("got\n%s\nwant\n%s", results(killed), results(whole))
	}
	traces, _ := filepath.Glob(filepath.Join(whole, "traces/*/injected"))
	for _, dir := range traces {
		ulplab(t, 0, "diff", dir, strings.Replace(dir, whole, killed, 1))
	}
}

func TestTheShippedSpecsAreValid(t *testing.T) {
	specs, _ := filepath.Glob("../../sweeps/*.toml")
	for _, spec := range specs {
		text, _ := os.ReadFile(spec)
		windows := filepath.Join(t.TempDir(), "SPEC.TOML")
		os.WriteFile(windows, []byte("\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o666)
		if got, want := ulplab(t, 0, "sweep", windows, "--dry-run"), ulplab(t, 0, "sweep", spec, "--dry-run"); got != want || len(specs) < 3 {
			t.Errorf("%s reads differently as Windows saves it", spec)
		}
	}
}

const slurmConfig = `ClusterName=test
SlurmctldHost=%[1]s(127.0.0.1)
SlurmctldPort=%[2]d
SlurmdPort=%[3]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=%[4]s/munge.socket
StateSaveLocation=%[4]s
SlurmdSpoolDir=%[4]s/spool
SlurmctldPidFile=%[4]s/slurmctld.pid
SlurmdPidFile=%[4]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=3
NodeName=node NodeHostname=%[1]s NodeAddr=127.0.0.1 CPUs=2
PartitionName=short Nodes=node Default=YES
`

// startSlurm starts a cluster of one node, on loopback, until the test ends.
func startSlurm(t *testing.T) {
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		testenv.Program(t, program)
	}
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	addresses, _ := net.LookupIP(host)
	if me, _ := user.Current(); me == nil || me.Uid != "0" || len(addresses) == 0 || !addresses[0].IsLoopback() {
		testenv.Missing(t, "a test cluster needs root, and a host name that resolves to loopback")
	}
	dir := t.TempDir()
	port := func() int {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		return l.Addr().(*net.TCPAddr).Port
	}
	os.WriteFile(dir+"/munge.key", []byte(rand.Text()+rand.Text()), 0o600)
	os.WriteFile(dir+"/slurm.conf", fmt.Appendf(nil, slurmConfig, host, port(), port(), dir), 0o644)
	t.Setenv("SLURM_CONF", dir+"/slurm.conf")
	start := func(program string, args ...string) {
		cmd, log := exec.Command(program, args...), new(strings.Builder)
		cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = log, time.Second, &syscall.SysProcAttr{Setpgid: true}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			cmd.Wait()
			if t.Failed() {
				t.Logf("%s: %.2000s", program, log)
			}
		})
	}
	start("munged", "--foreground", "--force", "--key-file="+dir+"/munge.key", "--socket="+dir+"/munge.socket", "--pid-file="+dir+"/munge.pid", "--seed-file="+dir+"/munge.seed")
	until(t, "munged", func() bool { return exec.Command("munge", "-n", "-S", dir+"/munge.socket").Run() == nil })
	start("slurmctld", "-D")
	start("slurmd", "-D", "-N", "node")
	until(t, "the node", func() bool {
		state, _ := exec.Command("sinfo", "-h", "-o", "%T").Output()
		return string(state) == "idle\n"
	})
}

func TestASweepOnSlurm(t *testing.T) {
	startSlurm(t)
	local, cluster := t.TempDir(), filepath.Join(t.TempDir(), "it's $(a) 100%j")
	onSlurm := func(more ...string) []string { return sweepArgs(cluster, append(more, "--executor", "slurm")...) }
	queue := func() string {
		out, _ := exec.Command("squeue", "-h").Output()
		return string(out)
	}
	expect := func(out, pattern string) {
		t.Helper()
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("no %q in\n%s", pattern, out)
		}
	}
	ulplab(t, 0, sweepArgs(local)...)
	expect(ulplab(t, 2, onSlurm("--partition", "nowhere")...), "sbatch failed: .*partition")

	// Held tasks never start, so Ctrl-C is sure to find them in the queue.
	held := exec.Command("ulplab", onSlurm("--sbatch=--hold")...)
	held.Start()
	until(t, "the submission", func() bool { return queue() != "" })
	held.Process.Signal(os.Interrupt)
	if code := exitCodeOf(held.Wait()); code != 130 || queue() != "" {
		t.Errorf("after Ctrl-C the exit code is %d, and the queue has\n%s", code, queue())
	}

	// A task that cannot open its log dies before it runs anything.
	expect(ulplab(t, 2, onSlurm("--sbatch=--output=/nowhere/log")...), `task \d+_0 ended before its jobs did`)
	exec.Command("scontrol", "update", "nodename=node", "state=resume").Run() // in case that drained it

	expect(ulplab(t, 0, onSlurm("--jobs-per-task", "5", "--time", "5", "--partition", "short", "--detach")...), `Submitted 5 tasks as Slurm job \d+ and \d+\.`)
	ulplab(t, 0, onSlurm()...)
	if results(cluster) != results(local) {
		t.Errorf("got\n%s\nwant\n%s", results(cluster), results(local))
	}
	if journals, _ := os.ReadDir(filepath.Join(cluster, "jobs")); len(journals) != 5 {
		t.Errorf("%d tasks ran, want 5", len(journals))
	}
}
