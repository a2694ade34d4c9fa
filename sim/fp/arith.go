package fp

import "fmt"

// Arith names what some platform would compute.
type Arith string

// The arithmetics.
const (
	Strict    Arith = "strict"     // every operation rounded to nearest, none fused
	RoundUp   Arith = "round-up"   // towards +Inf
	RoundDown Arith = "round-down" // towards -Inf
	RoundZero Arith = "round-zero" // towards zero
	FMA       Arith = "fma"        // a product that feeds a sum is fused with it
	Wide      Arith = "wide"       // expressions in the next wider format, rounded when stored
	WideDot   Arith = "wide-dot"   // only dot products are
	FTZ       Arith = "ftz"        // subnormal inputs and results become zero, as on x86
)

// Ariths lists the arithmetics.
func Ariths() []Arith { return []Arith{Strict, RoundUp, RoundDown, RoundZero, FMA, Wide, WideDot, FTZ} }

// Control returns the setting of the control register that gives a. ok is false
// for an arithmetic that needs no setting, or that none gives.
func (a Arith) Control() (c Control, ok bool) {
	switch a {
	case RoundUp:
		c.Rounding = Up
	case RoundDown:
		c.Rounding = Down
	case RoundZero:
		c.Rounding = TowardZero
	case FTZ:
		c.FlushInputs, c.FlushResults = true, true
	}
	return c, c != Control{}
}

// Unit returns the software unit that computes float32 in a. It panics if a is not one
// of [Ariths].
func (a Arith) Unit() Unit {
	switch a {
	case Strict:
		return Unit{}
	case RoundUp:
		return Unit{rounding: Up}
	case RoundDown:
		return Unit{rounding: Down}
	case RoundZero:
		return Unit{rounding: TowardZero}
	case FMA:
		return Unit{fuse: true}
	case Wide:
		return Unit{wide: true}
	case WideDot:
		return Unit{wideDot: true}
	case FTZ:
		return Unit{flush: true}
	}
	panic(fmt.Sprintf("fp: unknown arithmetic %q", string(a)))
}

// Rounding is one of the four rounding modes of IEEE 754.
type Rounding int

// The modes.
const (
	Nearest Rounding = iota // with ties to even
	Down
	Up
	TowardZero
)

func (r Rounding) String() string {
	return [...]string{"to nearest", "down", "up", "towards zero"}[r&3]
}
