package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
)

func init() { helperCommands["heat"] = func() { heat(os.Args[1], os.Args[2]) } }

// heat is a program that writes a .npy file for each step and field: u, of 4×5×6 cells that spread along
// their last axis, and p, which is a million times u. The form "regrouped" is equal on paper, and "kicked"
// adds 1e-4 to u[1, 2, 3] at step 4.
func heat(form, dir string) {
	os.MkdirAll(dir, 0o777)
	u := make([]float64, 4*5*6)
	for i := range u {
		u[i] = 1 + float64(i*i%17)/17
	}
	for step := range 12 {
		if form == "kicked" && step == 4 {
			u[(1*5+2)*6+3] += 1e-4
		}
		p, next := make([]float64, len(u)), make([]float64, len(u))
		for i, x := range u {
			row := i - i%6
			left, right := u[row+(i+5)%6], u[row+(i+1)%6]
			p[i], next[i] = 1e6*x, x+float64(0.1*(left-x+right-x))
			if form == "regrouped" {
				next[i] = float64(0.8*x) + float64(0.1*(left+right))
			}
		}
		writeNPY(filepath.Join(dir, fmt.Sprintf("u_%d.npy", step)), u)
		writeNPY(filepath.Join(dir, fmt.Sprintf("p_%d.npy", step)), p)
		u = next
	}
}

func writeNPY(path string, cells []float64) {
	const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (4, 5, 6), }\n"
	file := bytes.NewBufferString("\x93NUMPY\x01\x00")
	binary.Write(file, binary.LittleEndian, uint16(len(header)))
	file.WriteString(header)
	binary.Write(file, binary.LittleEndian, cells)
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		panic(err)
	}
}
