package logs

import (
	"github.com/ulplab/ulplab/data/logs/internal/console"
	"github.com/ulplab/ulplab/data/logs/internal/jsonl"
	"github.com/ulplab/ulplab/data/logs/internal/lammps"
	"github.com/ulplab/ulplab/data/logs/internal/molecular"
	"github.com/ulplab/ulplab/data/logs/internal/pattern"
	"github.com/ulplab/ulplab/data/logs/internal/record"
	"github.com/ulplab/ulplab/data/logs/internal/table"
)

// formats are tried in order, the most distinctive first. The last takes any text.
var formats = []record.Format{
	pattern.Format,
	lammps.Format,
	molecular.XYZ,
	molecular.Gro,
	molecular.XVG,
	molecular.NAMD,
	jsonl.Format,
	table.Format,
	console.Format,
}
