package compiler

import (
	"regexp"
	"slices"
	"strings"
)

// Language is what a driver compiles.
type Language int

// The languages.
const (
	C Language = iota
	CXX
	Fortran
)

// Family is a set of compilers that share a code generator.
type Family string

// The families. The cross compilers for arm64 are gcc's.
const (
	GCC   Family = "gcc"
	Clang Family = "clang"
	Arm64 Family = "arm64"
)

// Arm64Prefix starts the names of the cross compilers and their tools.
const Arm64Prefix = "aarch64-linux-gnu-"

// Name returns the usual name of the family's driver for a language.
func (f Family) Name(l Language) string {
	name := [...]string{C: "gcc", CXX: "g++", Fortran: "gfortran"}[l]
	switch {
	case f == Arm64:
		return Arm64Prefix + name
	case f == Clang && l != Fortran:
		return [...]string{C: "clang", CXX: "clang++"}[l]
	}
	return name
}

// Driver is a program that compiles and links.
type Driver struct {
	Path     string
	Language Language
	Family   Family
}

// Recipe is how a build differs from the user's own. The zero Recipe only adds debug information.
type Recipe struct {
	Family        Family // "" is the user's
	NoFastMath    bool
	Unoptimised   bool
	FMA           bool // the processor has it, and the compiler may use it unless the user says otherwise
	NoContraction bool
	X87           bool
	SignedChar    bool
	Narrow        bool   // for 32-bit x86, with SSE
	CXXLibrary    string // "libc++", "libstdc++", or "" for the user's
	Locals        Locals
	Extra         []string // options that come last
}

// Locals is what local variables hold before they are set.
type Locals int

// The fillings.
const (
	AsFound Locals = iota
	Junk
	Zeros
)

func (l Locals) options(family Family, language Language) []string {
	switch {
	case l == AsFound:
		return nil
	case language == Fortran && l == Junk:
		return []string{"-finit-real=nan", "-finit-integer=-1515870811", "-finit-logical=true", "-finit-character=90", "-finit-derived"}
	case language == Fortran:
		return []string{"-finit-local-zero", "-finit-derived"}
	case l == Junk:
		return []string{"-ftrivial-auto-var-init=pattern"}
	case family == Clang: // which before version 16 wants to be asked twice
		return []string{"-ftrivial-auto-var-init=zero", "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"}
	}
	return []string{"-ftrivial-auto-var-init=zero"}
}

// narrowOptions build for 32-bit x86. Without gcc-multilib, Debian has the kernel's headers only in the 64-bit folder.
var narrowOptions = []string{"-m32", "-msse2", "-mfpmath=sse", "-idirafter", "/usr/include/x86_64-linux-gnu"}

// inGCCsWords has the options that gcc has for those of clang.
var inGCCsWords = map[string][]string{
	"-ffp-model=strict":  {"-ffp-contract=off", "-frounding-math"},
	"-ffp-model=precise": {"-fno-fast-math"},
	"-ffp-model=fast":    {"-ffast-math"},
}

// With returns the recipe with further options.
func (r Recipe) With(options ...string) Recipe {
	r.Extra = slices.Concat(r.Extra, options)
	return r
}

// Tests of an option.
var (
	IsFastMath = regexp.MustCompile(`^-(Ofast|ffp-model=(fast|aggressive)|mrecip.*|f(fast-math|unsafe-math-optimizations|associative-math|` +
		`reciprocal-math|finite-math-only|no-signed-zeros|cx-limited-range|approx-func|no-honor-(nans|infinities)|no-protect-parens))$`).MatchString
	IsLevel = regexp.MustCompile(`^-O(\d*|s|z|g|fast)$`).MatchString
	IsLTO   = regexp.MustCompile(`^-flto(=.*)?$`).MatchString

	isContraction = regexp.MustCompile(`^-ffp-(contract=|model=strict)`).MatchString
	isForX86      = regexp.MustCompile(`^-m(arch=|tune=|fpmath=|32$|64$|(no-)?(sse|ssse|avx|fma|bmi|f16c|popcnt|lzcnt|aes|pclmul|mmx|cx16|recip))`).MatchString
	isStrip       = regexp.MustCompile(`^-(s|g0|gsplit-dwarf|Wl,(-s|-S|-x|--strip-all|--strip-debug))$`).MatchString
)

// Apply returns the command line that stands for one of the user's.
func (r Recipe) Apply(d Driver, args Args) []string {
	family, path := d.Family, d.Path
	isSwapped := r.Family != "" && r.Family != family && (d.Language != Fortran || r.Family == Arm64)
	if isSwapped {
		family, path = r.Family, r.Family.Name(d.Language)
	}
	args = args.without(isStrip)
	if isSwapped && family != Clang {
		args = args.replacing(inGCCsWords)
	}
	added := []string{"-g"}
	if family == Arm64 {
		args = args.without(isForX86)
	}
	level := args.Last(IsLevel)
	if r.NoFastMath {
		args = args.without(IsFastMath)
		if level == "-Ofast" {
			added = append(added, "-O3")
		}
	}
	if r.FMA {
		added = append(added, fmaOptions(family, args, level)...)
	}
	if r.NoContraction && mayFuse(family, args, r.FMA) && args.Last(isContraction) != "-ffp-contract=off" {
		added = append(added, "-ffp-contract=off")
	}
	if r.Unoptimised && (isOptimised(level) || r.FMA) {
		added = append(added, "-O0")
	}
	if r.X87 {
		added = append(added, "-mfpmath=387")
	}
	if r.SignedChar && family == Arm64 && d.Language != Fortran {
		added = append(added, "-fsigned-char")
	}
	if r.Narrow {
		added = append(added, narrowOptions...)
	}
	if r.CXXLibrary != "" && d.Language != Fortran {
		linked := []string{"-l" + strings.TrimPrefix(r.CXXLibrary, "lib")}
		args, added = args.replacing(map[string][]string{"-lstdc++": linked, "-lc++": linked}), append(added, "-stdlib="+r.CXXLibrary)
	}
	added = slices.Concat(added, r.Locals.options(family, d.Language), r.Extra)
	if isSwapped || len(added) > 1 { // with -Werror, a new warning would stop the build
		added = append(added, "-w")
	}
	return slices.Concat([]string{path}, args.Words(), added)
}

func isOptimised(level string) bool { return level != "" && level != "-O0" }

// fmaOptions lets a compiler fuse as it does by default on arm64. gcc needs -O2 for that, and
// would not with -std=c11. clang's "on" obeys #pragma STDC FP_CONTRACT.
func fmaOptions(family Family, args Args, level string) []string {
	options := []string{"-mfma"}
	switch {
	case args.Last(isContraction) != "":
		return options
	case family == Clang && args.Last(IsFastMath) == "":
		return append(options, "-ffp-contract=on")
	case family == GCC && slices.Contains([]string{"", "-O0", "-O", "-O1", "-Og"}, level):
		options = append(options, "-O2")
	}
	return append(options, "-ffp-contract=fast")
}

// mayFuse is false only where the code is known to be for a processor without FMA.
func mayFuse(family Family, args Args, hasFMA bool) bool {
	return !IsX86 || family == Arm64 || hasFMA || args.Last(isForX86) != ""
}
