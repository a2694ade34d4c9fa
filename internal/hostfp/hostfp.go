// Package hostfp runs the amd64 instructions that Go never emits, to check
// emulations against them and to show their real results.
package hostfp

// Op is an x87 operation on a, or on a and b.
type Op int

// The operations. The assembly relies on their order.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Sqrt
	Sin
)

// X87 returns a op b with the precision control at 24, 53 or 64 bits: as it is
// stored to a double, and as the register holds it. It needs [Available].
func X87(op Op, precision uint, a, b float64) (stored float64, register [10]byte) {
	control := uint16(0x7F) // all exceptions masked, rounding to nearest
	switch precision {
	case 53:
		control |= 0x200
	case 64:
		control |= 0x300
	}
	stored = x87(op, control, a, b, &register)
	return stored, register
}
