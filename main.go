// Command ulplab is a determinism lab for simulations. Run "ulplab --help".
package main

import (
	"os"

	"github.com/ulplab/ulplab/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
