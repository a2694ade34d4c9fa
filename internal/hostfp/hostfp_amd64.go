package hostfp

import "golang.org/x/sys/cpu"

// Available says whether this package's functions can be called.
const Available = true

// HasFMA says whether FMA can be.
var HasFMA = cpu.X86.HasFMA

// Reciprocal returns the processor's estimate of 1/x.
func Reciprocal(x float32) float32

// ReciprocalRoot returns the processor's estimate of 1/√x.
func ReciprocalRoot(x float32) float32

// FMA returns a×b + c, fused.
func FMA(a, b, c float32) float32

//go:noescape
func x87(op Op, control uint16, a, b float64, register *[10]byte) float64
