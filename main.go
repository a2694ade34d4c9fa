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
//go:embed data/*.go data/*/*.go data/internal/*/*.go data/logs/internal/*/*.go analysis/*.go analysis/*/*.go analysis/*/*.css
//go:embed experiments/*.go experiments/*/*.go experiments/*/internal/*/*.go experiments/*/internal/*/*/*.c
//go:embed internal/*/*.go internal/launch/*/*.go internal/*/*.s internal/*/*.js
//go:embed kernel/*.go kernel/internal/*/*.go internal/kernelhost/*/*.go internal/kernelhost/*/*.css
var source embed.FS

func main() {
	os.Exit(cli.Main(source, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
