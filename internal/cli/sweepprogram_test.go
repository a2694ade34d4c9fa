//go:build linux

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/testenv"
)

// logisticArgs sweeps the manual's sample program.
func logisticArgs(dir string, more ...string) []string {
	args := append(strings.Fields("sweep seed=1..24 form=product b.form=expanded --traces all --out"), dir)
	return append(append(args, more...), strings.Fields("-- awk -v seed={seed} -v form={form} -f ../../docs/samples/logistic.awk")...)
}

func TestAKilledProgramSweepResumes(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir()) // a killed job leaves its folder
	whole, killed := t.TempDir(), t.TempDir()
	ulplab(t, 0, logisticArgs(whole)...)
	for _, jobs := range []int{1, 8, 20} {
		cmd := exec.Command("ulplab", logisticArgs(killed)...)
		err := cmd.Start()
		if err != nil {
			t.Fatal(err)
		}
		testenv.Until(t, "the jobs", func() bool {
			traces, _ := filepath.Glob(filepath.Join(killed, "traces/*"))
			return len(traces) >= jobs
		})
		cmd.Process.Kill()
		cmd.Wait()
	}
	ulplab(t, 0, logisticArgs(killed)...)
	if resultsOf(killed) != resultsOf(whole) || strings.Count(resultsOf(whole), ",visible,") != 24 {
		t.Errorf("got\n%s\nwant\n%s", resultsOf(killed), resultsOf(whole))
	}
}

func TestAJobLeavesNoProcess(t *testing.T) {
	dir := t.TempDir()
	list := filepath.Join(dir, "pids")
	// The second child leaves the process group, as a daemon does.
	const script = `sleep 9999 >/dev/null 2>&1 & echo $! >> "$0"; setsid sleep 9999 >/dev/null 2>&1 & echo $! >> "$0"; exit {code}`
	ulplab(t, 2, "sweep", "code=0,1", "--allow-write", dir, "--timeout", "1500ms", "--out", filepath.Join(dir, "out"), "--", "sh", "-c", script, list)
	text, _ := os.ReadFile(list)
	pids := strings.Fields(string(text))
	if len(pids) != 4 {
		t.Fatalf("the runs started %v", pids)
	}
	for _, pid := range pids {
		awaitEnd(t, pid)
	}
}

func TestAKilledSweepLeavesNoProcessAndTheNextClearsItsFiles(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	list := filepath.Join(dir, "pid")
	killed := exec.Command("ulplab", "sweep", "s=9999", "--allow-write", dir, "--out", filepath.Join(dir, "a"), "--", "sh", "-c", `setsid sleep {s} & echo $! > "$0"; wait`, list)
	err := killed.Start()
	if err != nil {
		t.Fatal(err)
	}
	var pid []byte
	testenv.Until(t, "the run", func() bool {
		pid, _ = os.ReadFile(list)
		return len(pid) > 0
	})
	killed.Process.Kill()
	killed.Wait()
	awaitEnd(t, strings.TrimSpace(string(pid)))
	ulplab(t, 0, logisticArgs(filepath.Join(dir, "b"))...)
	left, _ := filepath.Glob(filepath.Join(temp, "ulplab*"))
	if len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func awaitEnd(t *testing.T, pid string) {
	testenv.Until(t, "the end of "+pid, func() bool {
		line, _ := os.ReadFile("/proc/" + pid + "/cmdline") // a zombie's is empty
		return len(line) == 0
	})
}

func TestTheLAMMPSExample(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.Program(t, "lmp")
	dir := t.TempDir()
	ulplab(t, 0, "sweep", "../../examples/lammps/melt.toml", "temp=3", "seed=1..6", "--traces", "all", "--out", dir)
	r, err := sweep.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range r.Rows {
		// A Lennard-Jones liquid has a largest Lyapunov exponent of a few, in its own units.
		rate := row.Metric(twin.GrowthRate).Value
		if row.Outcome() != twin.Visible || !(rate > 2 && rate < 10) {
			t.Errorf("%v: %s, at a rate of %v", row.Params(), row.Outcome(), rate)
		}
	}
	traces, err := r.Rows[0].Traces()
	if err != nil {
		t.Fatal(err)
	}
	x, err := trace.ReadColumn(t.Context(), traces[1], "xu", 0)
	if err != nil {
		t.Fatal(err)
	}
	const halfCell = "0.8398" // of an fcc lattice at this density: (4 / 0.8442)^(1/3) / 2
	if x.Len() != 4*4*4*4 || strconv.FormatFloat(x.Floats()[1], 'f', 4, 64) != halfCell {
		t.Errorf("the atoms start at\n%v", x)
	}
	panels := r.Report().Summary.Charts[0].Panels
	if len(panels) != 1 || !strings.Contains(panels[0].Series[0].Name, "percentile") || len(panels[0].Series[0].Y2) != 61 {
		t.Errorf("the growth chart has no band over the 61 dumps: %+v", panels)
	}
}

func TestRanksRunAndAreWatchedUnderMPI(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.Program(t, "mpirun")
	t.Setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
	t.Setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
	t.Chdir(t.TempDir())
	const rank = `echo $OMPI_COMM_WORLD_RANK > log; [ $OMPI_COMM_WORLD_RANK = 0 ] || cat ticks`
	for _, hash := range []string{"AB13", "FFFF"} {
		os.WriteFile("ticks", []byte("tick 0 hash 0xAB12\ntick 1 hash 0x"+hash+"\n"), 0o666)
		printed := ulplab(t, 0, "sweep", "np=2", "--out", "out", "--", "mpirun", "--oversubscribe", "-np", "{np}", "sh", "-c", rank)
		if _, err := os.Stat("log"); err == nil || !strings.Contains(printed, "Ran 1 job") || !strings.Contains(printed, "1 same") {
			t.Error(err, printed)
		}
	}
}

func TestSlurmGivesTasksToRanksAndCPUsToThreads(t *testing.T) {
	testenv.OnlyInFull(t)
	testenv.StartSlurm(t)
	t.Chdir(t.TempDir())
	os.WriteFile("data", []byte("tick 0 hash 0xAB12\ntick 1 hash 0xAB13\n"), 0o666)
	const script = `[ "${SLURM_NTASKS:-1} ${SLURM_CPUS_PER_TASK:-1}" = "$0" ] && echo x > log && { [ "$SLURM_PROCID" != 0 ] || cat data; }`
	for out, command := range map[string][]string{"ranks": {"srun", "-n{n}", "sh", "-c", script, "2 1"}, "threads": {"sh", "-c", script, "1 2", "--threads", "{n}"}} {
		for _, want := range []string{"Ran 1 job now", "Ran 0 jobs now"} {
			printed := ulplab(t, 0, append([]string{"sweep", "n=2", "--executor", "slurm", "--out", out, "--"}, command...)...)
			if _, err := os.Stat("log"); err == nil || !strings.Contains(printed, want) || !strings.Contains(printed, "1 same") {
				t.Error(out, err, printed)
			}
		}
	}
}
