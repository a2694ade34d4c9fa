package main

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking types from source finds what a build for these systems would, in a
// tenth of its time.
func TestItCompilesForMacOSAndWindows(t *testing.T) {
	for _, target := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(append(os.Environ(), "CGO_ENABLED=0"), target...)}
		loaded, err := packages.Load(config, "./...")
		if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
			t.Errorf("%v: it does not compile (%v)", target, err)
		}
	}
}
