// Command ulplab is a determinism lab for simulations. Run "ulplab --help".
package main

import (
	"embed"
	"os"

	"github.com/ulplab/ulplab/internal/cli"
)

// source is what notebook cells import where there is no checkout, and the
// notebooks. Globs name it, since folders would take in test data and outputs.
//
//go:embed go.mod go.sum notebooks/*.ipynb
//go:embed sim/*.go sim/*/*.go sim/*/*.s sim/*/internal/*/*.go sim/internal/*/*.go sim/internal/*/*.[sh]
//go:embed data/*.go data/*/*.go data/internal/*/*.go data/logs/parquet/*.go data/logs/internal/*/*.go
//go:embed analysis/*.go analysis/*/*.go analysis/*/*.css analysis/internal/*/*.go
//go:embed experiments/*.go experiments/*/*.go experiments/internal/*/*.go experiments/*/internal/*/*.go experiments/check/internal/prebuilt/preload
//go:embed experiments/sweep/resultset/*.go experiments/sweep/resultset/internal/*/*.go
//go:embed kernel/*.go kernel/*/*.go kernel/internal/*/*.go kernel/internal/*/*.css
//go:embed internal/*/*.go internal/*/*/*.go internal/*/*.s internal/*/*.js internal/*/*.css
var source embed.FS

func main() {
	os.Exit(cli.Main(source, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
