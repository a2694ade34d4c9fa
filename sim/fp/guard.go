package fp

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// Control is the part of a thread's floating-point control register that can
// change results: MXCSR on amd64, FPCR on arm64. The zero value is what Go
// assumes. A C library, an audio driver or a plug-in may leave it otherwise.
type Control struct {
	Rounding     Rounding
	FlushInputs  bool  // subnormal operands count as zero
	FlushResults bool  // subnormal results become zero
	Traps        uint8 // a bit for each exception that is not masked
}

// ErrNoControl means that this platform's control register cannot be reached.
var ErrNoControl = errors.New("the floating-point control register can be reached only on amd64 and arm64")

// ReadControl reads the calling thread's register.
func ReadControl() (Control, error) {
	if registerName == "" {
		return Control{}, ErrNoControl
	}
	return decode(readRegister()), nil
}

// Guard returns an error that names what is wrong, unless the calling thread's
// register is as Go assumes. It takes nanoseconds. Each thread has its own
// register, so call it on every worker, every tick. Where it cannot look, it
// returns [ErrNoControl].
func Guard() error {
	c, err := ReadControl()
	if err != nil || c == (Control{}) {
		return err
	}
	var faults []string
	if c.Rounding != Nearest {
		faults = append(faults, "rounds "+c.Rounding.String())
	}
	if c.FlushInputs {
		faults = append(faults, "reads subnormals as zero")
	}
	if c.FlushResults {
		faults = append(faults, "flushes subnormal results to zero")
	}
	if c.Traps != 0 {
		faults = append(faults, fmt.Sprintf("has exceptions unmasked (%#x)", c.Traps))
	}
	return fmt.Errorf("%s %s", registerName, strings.Join(faults, ", "))
}

// WithControl calls f on a locked thread whose register is set to c, and then
// restores it. Goroutines that f starts are not affected. On arm64 either flush
// flag sets both. With Traps set, an exception in f crashes the program.
func WithControl(c Control, f func()) error {
	if registerName == "" {
		return ErrNoControl
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	old := readRegister()
	defer writeRegister(old)
	writeRegister(encode(c, old))
	f()
	return nil
}

func bit(set bool, n int) uint32 {
	if set {
		return 1 << n
	}
	return 0
}
