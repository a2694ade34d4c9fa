//go:build !amd64

package hostfp

// These say whether this package's functions can be called.
const Available, HasFMA = false, false

const absent = "hostfp: not an amd64 processor"

func Reciprocal(float32) float32                          { panic(absent) }
func ReciprocalRoot(float32) float32                      { panic(absent) }
func FMA(_, _, _ float32) float32                         { panic(absent) }
func x87(Op, uint16, float64, float64, *[10]byte) float64 { panic(absent) }
