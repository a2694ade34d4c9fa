package program

import (
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments"
)

func TestCoresAndTitles(t *testing.T) {
	t.Setenv("OMP_NUM_THREADS", "")
	for _, test := range []struct {
		command, given, title string
		cores                 int
	}{
		{"./sim --seed {n}", "", "sim", 1},
		{"./sim -n {n}", "", "sim", 1},
		{"./sim {n}", "{n}", "sim", 4},
		{"mpirun -np {n} lmp -in in.melt", "", "lmp", 4},
		{"env OMP_NUM_THREADS=3 srun --mpi=pmix -n {n} build/gmx", "", "gmx", 12},
		{"python3 -u model.py --threads={n}", "", "model.py", 4},
	} {
		p := Program{Command: strings.Fields(test.command), Cores: test.given}
		e, err := p.Experiment()
		if err != nil {
			t.Fatal(err)
		}
		j := e.New()
		err = j.Bind().Set("n=2", "b.n=4")
		cores := j.(experiments.CoreUser).Cores()
		if err != nil || cores != test.cores || p.Title() != test.title {
			t.Errorf("%s: %s on %d cores, %v", test.command, p.Title(), cores, err)
		}
	}
}
