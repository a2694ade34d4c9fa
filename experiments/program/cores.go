package program

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

const maxCores = 1 << 16

// The usual ways in which a command line, or the name of a parameter, gives a number of
// processes or of threads. A count that is too high only makes a sweep slower.
var (
	rankOption = regexp.MustCompile(`(?i)(?:^|\s)(?:-{0,2}(?:np|ntasks|ntasks-per-node|ranks|n?procs)[ =]|(?:mpirun|mpiexec|srun|aprun)\S*(?: \S+)*? -n[ =]?|` +
		`charmrun(?: \S+)*? \+p ?)(\d+)\b`)
	threadOption = regexp.MustCompile(`(?i)(?:^|\s)(?:(?:-{0,2}(?:(?:n|num[-_])?(?:threads|workers)|cores|ntomp|cpus-per-task)|-nt|-pk omp|\w+_NUM_THREADS|GOMAXPROCS)[ =]|` +
		`srun(?: \S+)*? -c[ =]?)(\d+)\b`)
	// Without a launcher, Charm++ and GROMACS run what they call processors and ranks as threads.
	threadRankOption = regexp.MustCompile(`(?:^|\s)(?:\+p ?|-ntmpi )(\d+)\b`)
)

// layout is how a run uses its cores.
type layout struct{ ranks, threads int }

// Needs gives the most cores and ranks that either side has.
func (s *setup) Needs() (needs experiments.Needs) {
	sides, _ := s.sides() // Validate reports the errors
	for _, side := range sides {
		l, _ := s.layoutOf(side.values)
		needs.Cores, needs.Ranks = max(needs.Cores, min(l.ranks*l.threads, maxCores)), max(needs.Ranks, l.ranks)
	}
	return needs
}

// layoutOf shares the cores that the user gives among the ranks that the command names.
func (s *shared) layoutOf(values data.Params) (layout, error) {
	l := guessLayout(s.template.Fill(values), values)
	if s.Cores == "" {
		return l, nil
	}
	text := s.cores.Fill(values)[0]
	cores, err := strconv.Atoi(text)
	if err != nil || cores < 1 || cores > maxCores {
		return l, fmt.Errorf("cores takes a whole number from 1 to %d, or a {name} that has one, not %q", maxCores, text)
	}
	l.ranks = min(l.ranks, cores)
	return layout{l.ranks, (cores + l.ranks - 1) / l.ranks}, nil
}

func guessLayout(line []string, values data.Params) layout {
	text := strings.Join(line, " ") + " " + values.String() + " OMP_NUM_THREADS=" + os.Getenv("OMP_NUM_THREADS")
	largest := func(option *regexp.Regexp) int {
		const mostOfOne = 1 << 15 // so that a product fits any int
		count := int64(1)
		for _, m := range option.FindAllStringSubmatch(text, -1) {
			n, _ := strconv.ParseInt(m[1], 10, 32) // one out of range comes back as the largest
			count = max(count, n)
		}
		return int(min(count, mostOfOne))
	}
	l := layout{largest(rankOption), largest(threadOption)}
	if l.ranks == 1 {
		l.threads = min(l.threads*largest(threadRankOption), maxCores)
	}
	return l
}
