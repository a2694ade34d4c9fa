// Package host runs notebooks: as batch jobs, as a Jupyter kernel, and in JupyterLab.
//
// Deprecated: It is the inside of the ulplab command. Run "ulplab notebook run", "ulplab lab" or
// "ulplab kernel install", or sweep a notebook with package experiments/notebook.
package host

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/ulplab/ulplab/internal/kernelhost"
)

// Source is where cells import ulplab from.
//
// Deprecated: The command finds it.
type Source kernelhost.Source

// FindSource returns the checkout around the working folder, or else unpacks embedded into the user's cache.
//
// Deprecated: The command finds it.
func FindSource(embedded fs.FS) (Source, error) {
	source, err := kernelhost.FindSource(embedded)
	return Source(source), err
}

// Batch is one run of a notebook on the embedded engine. Only In is required.
//
// Deprecated: Run "ulplab notebook run".
type Batch kernelhost.Batch

// Check runs nothing. It checks the settings, and returns a hash of the code that the notebook would run.
func (b Batch) Check(ctx context.Context, source Source) (version string, err error) {
	version, err = kernelhost.Batch(b).Check(ctx, kernelhost.Source(source))
	return version, exported(err)
}

// Run executes the notebook. A cell that fails gives a [*CellError].
func (b Batch) Run(ctx context.Context, source Source) error {
	return exported(kernelhost.Batch(b).Run(ctx, kernelhost.Source(source)))
}

// CellError says which cell failed. The notebook up to it has been written.
//
// Deprecated: Run "ulplab notebook run".
type CellError kernelhost.CellError

func (e *CellError) Error() string { return (*kernelhost.CellError)(e).Error() }

// exported gives a cell's error the type that a caller can name.
func exported(err error) error {
	failure, isCells := errors.AsType[*kernelhost.CellError](err)
	if isCells {
		return (*CellError)(failure)
	}
	return err
}

// Kernel names the program that runs a notebook's cells.
//
// Deprecated: Give the command --kernel.
type Kernel string

// The kernels.
const (
	Auto     = Kernel(kernelhost.Auto) // GoNB where it is installed, else Embedded
	GoNB     = Kernel(kernelhost.GoNB)
	Embedded = Kernel(kernelhost.Embedded)
)

// Installed describes a kernelspec that was written.
//
// Deprecated: Run "ulplab kernel install".
type Installed struct {
	Dir    string
	Kernel Kernel
	Reason string // why Auto did not choose GoNB
}

// String says in a sentence or two what was installed.
func (i Installed) String() string {
	return kernelhost.Installed{Dir: i.Dir, Kernel: kernelhost.Kernel(i.Kernel), Reason: i.Reason}.String()
}

// Install registers the kernelspec named ulplab with the user's Jupyter.
//
// Deprecated: Run "ulplab kernel install".
func Install(ctx context.Context, source Source, want Kernel) (Installed, error) {
	i, err := kernelhost.Install(ctx, kernelhost.Source(source), kernelhost.Kernel(want))
	return Installed{i.Dir, Kernel(i.Kernel), i.Reason}, err
}

// Serve runs the embedded kernel for the Jupyter that wrote connectionFile.
//
// Deprecated: Run "ulplab kernel install", after which Jupyter starts the kernel.
func Serve(ctx context.Context, source Source, connectionFile, version string) error {
	return kernelhost.Serve(ctx, kernelhost.Source(source), connectionFile, version)
}

// Lab is a JupyterLab on the shipped notebooks.
//
// Deprecated: Run "ulplab lab".
type Lab struct {
	Dir       string // of the notebooks
	Kernel    Kernel
	Port      int // 0 takes a free one
	NoBrowser bool
	Agree     func(question string) bool // is asked before JupyterLab is installed; nil refuses
	Ready     func(address string)       // is given the address to open
	Log       io.Writer
}

// Run sets everything up, and returns when Jupyter or ctx ends.
func (l Lab) Run(ctx context.Context, source Source) error {
	lab := kernelhost.Lab{
		Dir: l.Dir, Kernel: kernelhost.Kernel(l.Kernel), Port: l.Port, NoBrowser: l.NoBrowser, Agree: l.Agree, Ready: l.Ready, Log: l.Log,
	}
	return lab.Run(ctx, kernelhost.Source(source))
}
