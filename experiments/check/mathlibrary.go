package check

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// exactMath is the functions of package math that have one right answer.
var exactMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits Floor Frexp Ilogb Inf IsInf IsNaN
	Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Pow10 Remainder Round RoundToEven Signbit Sqrt Trunc Conj`)

// isInexact reports whether a function of the standard library only approximates its result.
func isInexact(f *types.Func) bool {
	switch f.Pkg().Path() {
	case "math", "math/cmplx":
		return !slices.Contains(exactMath, f.Name())
	case "math/rand", "math/rand/v2":
		return slices.Contains([]string{"NormFloat64", "ExpFloat64", "NewZipf"}, f.Name())
	}
	return false
}

// mathLibrary gives every build the same package math: its portable code, unfused.
// Where its assembly cannot be replaced, the hidden FMA leg stands in for that.
func (in *investigation) mathLibrary(ctx context.Context) error {
	source := in.source(ctx)
	calls := source.uses(isInexact)
	if len(calls) == 0 && len(source.files) > 0 {
		return nil
	}
	overlay, err := in.portableMath()
	if err != nil {
		return err
	}
	levelled := func(s *subject) (variant, bool) {
		v := s.variant.with(func(p goPackage) string {
			if s.platform.fuses && (p.ImportPath == "math" || p.Standard && strings.HasPrefix(p.ImportPath, "math/")) {
				return unfused
			}
			return ""
		})
		v.overlay = overlay
		return v, true
	}
	how := "with the same portable, unfused package math"
	changes, err := in.alter(ctx, levelled)
	if errors.Is(err, errUndecided) {
		in.note("The assembly in package math was left in place, since %v.", err)
		overlay, how = nil, "with fusing off in package math"
		changes, err = in.alter(ctx, levelled)
	}
	if err != nil {
		return err
	}
	cause := Cause{Kind: MathLibrary, Calls: calls, Advice: "Package github.com/ulplab/ulplab/sim/detmath has Sin, Cos, Atan2, Exp and Log for float32, with the same bits everywhere. Which of the calls matter was not tested."}
	var evidence []string
	for _, ch := range changes[1:] {
		if hidden := ch.platform.noFMA && overlay == nil; hidden {
			ch.left = difference{}
		} else if ch.left.sameStart(ch.before) && !(overlay == nil && ch.effect.changed()) {
			continue
		}
		cause.Legs = append(cause.Legs, ch.Name)
		if len(cause.Legs) == 1 {
			cause.Tick = ch.before.first
		}
		if ch.platform.noFMA {
			evidence = append(evidence, fmt.Sprintf("One binary gives another output %s when the CPU's FMA is hidden from it.", ch.before.when()))
		}
	}
	if len(cause.Legs) == 0 {
		return nil
	}
	if cured := in.cured(); len(cured) > 0 {
		evidence = append(evidence, fmt.Sprintf("Built %s, %s.", how, in.agreement(cured)))
	} else {
		evidence = append(evidence, fmt.Sprintf("Built %s, the output of %s differs in another way than before.", how, words.List(cause.Legs)))
	}
	cause.Evidence = strings.Join(evidence, " ")
	if len(calls) > 0 {
		cause.File, cause.Line = calls[0].File, calls[0].Line
	}
	in.result.Causes = append(in.result.Causes, cause)
	return nil
}

var usesAssembly = regexp.MustCompile(`(?m)^(const haveArch\w+ = )true$`)

// portableMath returns an overlay in which package math does not use its assembly.
func (in *investigation) portableMath() (map[string]string, error) {
	dir, overlay := filepath.Join(in.builder.goroot, "src", "math"), map[string]string{}
	entries, err := os.ReadDir(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		path := filepath.Join(dir, entries[i].Name())
		if text, _ := os.ReadFile(path); usesAssembly.Match(text) { // a folder has no text
			overlay[path], err = in.builder.write(usesAssembly.ReplaceAll(text, []byte("${1}false")))
		}
	}
	return overlay, err
}
