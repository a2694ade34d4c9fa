package program

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

const maxCores = 1 << 16

// The usual ways in which a command line, or the name of a parameter, gives a number of
// processes or of threads. A count that is too high only makes a sweep slower.
var (
	rankOption   = regexp.MustCompile(`(?i)(?:^|\s)(?:-{0,2}(?:np|ntasks|ntmpi|ranks|n?procs)|(?:mpirun|mpiexec|srun)\S*(?: \S+)*? -n)[ =](\d+)\b`)
	threadOption = regexp.MustCompile(`(?i)(?:^|\s)(?:-{0,2}(?:(?:n|num[-_])?(?:threads|workers)|cores|ntomp)|-nt|-pk omp|\w+_NUM_THREADS|GOMAXPROCS)[ =](\d+)\b`)
)

// Cores implements [experiments.CoreUser].
func (j *job) Cores() (most int) {
	for _, values := range j.sides() {
		cores, _ := j.coresOf(values) // Validate reports the error
		most = max(most, cores)
	}
	return most
}

func (s *shared) coresOf(values data.Params) (int, error) {
	if s.Program.Cores == "" {
		return guessCores(s.template.Fill(values), values), nil
	}
	text := s.cores.Fill(values)[0]
	cores, err := strconv.Atoi(text)
	if err != nil || cores < 1 || cores > maxCores {
		return 0, fmt.Errorf("cores takes a whole number from 1 to %d, or a {name} that has one, not %q", maxCores, text)
	}
	return cores, nil
}

// guessCores multiplies the processes by the threads of each.
func guessCores(line []string, values data.Params) int {
	text := strings.Join(line, " ") + " " + values.String() + " OMP_NUM_THREADS=" + os.Getenv("OMP_NUM_THREADS")
	largest := func(option *regexp.Regexp) int64 {
		count := int64(1)
		for _, m := range option.FindAllStringSubmatch(text, -1) {
			n, _ := strconv.ParseInt(m[1], 10, 32) // one out of range comes back as the largest
			count = max(count, n)
		}
		return count
	}
	return int(min(largest(rankOption)*largest(threadOption), maxCores))
}
