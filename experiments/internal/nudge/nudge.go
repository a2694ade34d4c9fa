// Package nudge reads a value such as +1ulp, by which side B gets A's number moved in its last bit.
package nudge

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/sim/fp"
)

var form = regexp.MustCompile(`^([-+]\d{1,8})ulps?(32)?$`)

// Is reports whether a value is a nudge: +Nulp or -Nulp for steps of a float64, and +Nulp32 or -Nulp32 for those of a float32.
func Is(value string) bool { return form.MatchString(value) }

// Apply returns the shortest text of a number after a nudge. A positive one makes it greater. name is the parameter's.
func Apply(nudge, name, number string) (string, error) {
	parts, bits := form.FindStringSubmatch(nudge), 64
	steps, _ := strconv.Atoi(parts[1]) // it has few digits
	if parts[2] != "" {
		bits = 32
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(number), bits)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return "", fmt.Errorf("b.%s=%s moves a finite number, but %[1]s is %[3]q", name, nudge, number)
	}
	if math.Signbit(x) { // fp counts away from zero
		steps = -steps
	}
	if bits == 32 {
		return strconv.FormatFloat(float64(fp.Nudge32(float32(x), int32(steps))), 'g', -1, bits), nil
	}
	return strconv.FormatFloat(fp.Nudge64(x, int64(steps)), 'g', -1, bits), nil
}

// Doubt says why two runs that agree after a nudge show nothing.
func Doubt(nudge, name string) string {
	text := fmt.Sprintf("b.%s=%s changed nothing, so it may have been rounded away before it could act.", name, nudge)
	if !strings.HasSuffix(nudge, "32") {
		text += " If it is read as a float32, give +1ulp32."
	}
	return text
}
