package record

import (
	"bytes"
	"regexp"
)

// speedReport matches the lines in which LAMMPS says how long a run took, and how it shared the work.
var speedReport = regexp.MustCompile(`^(Loop time of \S+ on \d+ procs|Performance: .*/(day|s)\b|\S+% CPU use with|Per MPI rank memory|` +
	`(Pair|Bond|Kspace|Neigh|Comm|Output|Modify|Reduce|Sync|Other) +\||(Nlocal|Nghost|Neighs|FullNghs): .* ave |Histogram:( \d+){10}$|` +
	`Total # of neighbors =|Ave neighs/atom =|Total wall time:)`)

// IsSpeedReport reports whether a line is of LAMMPS's report on its speed, and notes that as left out.
// Such a report follows the rows of a run.
func (f *File) IsSpeedReport(text []byte) bool {
	f.hasSpeedReport = f.hasSpeedReport || f.Rows > 0 && bytes.HasPrefix(text, []byte("Loop time of "))
	if !f.hasSpeedReport || !speedReport.Match(text) {
		return false
	}
	f.LeaveOut("LAMMPS's report on its speed")
	return true
}
