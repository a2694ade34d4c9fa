//go:build unix

package program

import (
	"os"
	"strings"
	"testing"
)

func TestCoresAndTitles(t *testing.T) {
	t.Setenv("OMP_NUM_THREADS", "")
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	for _, name := range []string{"sim", "model.py", "python3"} {
		os.WriteFile(name, nil, 0o777)
	}
	for _, test := range []struct {
		command, given, title string
		ranks, threads        int
	}{
		{"./sim --seed {n}", "", "sim", 1, 1},
		{"./sim -n {n}", "", "sim", 1, 1},
		{"./sim {n}", "{n}", "sim", 1, 4},
		{"mpirun --host secret -np {n} ./sim --key model.py", "", "sim", 4, 1},
		{"mpirun -np {n} ./sim", "8", "sim", 4, 2},
		{"env OMP_NUM_THREADS=3 srun --mpi=pmix -n {n} ./sim", "", "sim", 4, 3},
		{"srun -n{n} -c2 ./sim", "", "sim", 4, 2},
		{"./sim +p{n}", "", "sim", 1, 4},
		{"charmrun ./sim +p{n}", "", "sim", 4, 1},
		{"./sim mdrun -ntmpi 2 -ntomp {n}", "", "sim", 1, 8},
		{"./python3 -u model.py --threads={n}", "", "model.py", 1, 4},
	} {
		p := Program{Command: strings.Fields(test.command), Cores: test.given}
		s, err := p.Subject()
		if err != nil {
			t.Fatal(err)
		}
		j := s.New()
		err = j.Bind().Set("n=2", "b.n=4")
		ranks, threads := j.Needs().Ranks, j.Needs().Cores/j.Needs().Ranks
		if err != nil || ranks != test.ranks || threads != test.threads || p.title() != test.title {
			t.Errorf("%s: %s on %d ranks of %d threads, %v", test.command, p.title(), ranks, threads, err)
		}
	}
}
