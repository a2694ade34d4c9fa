package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed testdata/arrays.py
var pythonArrays string

// arrays compares two equal files, each of ticks of 512×512 doubles.
func arrays(b *bench) error {
	const ticks = 480 // 1 GB
	for _, format := range []struct{ name, extension string }{{"classic NetCDF", ".nc"}, {".npy", ".npy"}} {
		var paths []string
		for i, count := range []int{ticks, ticks, ticks / 10} {
			paths = append(paths, filepath.Join(b.dir, fmt.Sprint(i, format.extension)))
			if out, err := exec.Command("python3", "-c", pythonArrays, "write", paths[i], fmt.Sprint(count)).CombinedOutput(); err != nil {
				return fmt.Errorf("writing %s: %w\n%s", paths[i], err, out)
			}
		}
		python := job{"same", []string{"python3", "-c", pythonArrays, "compare", paths[0], paths[1]}}
		c, err := compete(5, b.ulplab("Same", "diff", paths[0], paths[1]), python, b.ulplab("Same", "diff", paths[2], paths[2]))
		if err != nil {
			return err
		}
		const result = "%.1f× as fast, in %d MB; %d MB for a tenth of the ticks"
		b.add(fmt.Sprintf("diff of two %s files of 1 GB", format.name), "Python", result, c[1].seconds/c[0].seconds, c[0].megabytes, c[2].megabytes)
		for _, path := range paths {
			os.Remove(path)
		}
	}
	return nil
}
