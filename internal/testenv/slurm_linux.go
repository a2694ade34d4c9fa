package testenv

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strings"
	"syscall"
	"testing"
	"time"
)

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

// StartSlurm starts a cluster of one node, on loopback, until the test ends.
func StartSlurm(t testing.TB) {
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		Program(t, program)
	}
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	addresses, _ := net.LookupIP(host)
	if me, _ := user.Current(); me == nil || me.Uid != "0" || len(addresses) == 0 || !addresses[0].IsLoopback() {
		Missing(t, "a test cluster needs root, and a host name that resolves to loopback")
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
	Until(t, "munged", func() bool { return exec.Command("munge", "-n", "-S", dir+"/munge.socket").Run() == nil })
	start("slurmctld", "-D")
	start("slurmd", "-D", "-N", "node")
	Until(t, "the node", func() bool {
		state, _ := exec.Command("sinfo", "-h", "-o", "%T").Output()
		return string(state) == "idle\n"
	})
}
