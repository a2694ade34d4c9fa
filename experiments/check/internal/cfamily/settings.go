package cfamily

import (
	"regexp"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// setting is something about a build that may change what it computes.
type setting struct {
	name    string
	kind    inquiry.Kind
	takeOut func(*compiler.Recipe)
	// flag is the option that turns it on. If the user chooses that, isFlag finds it instead.
	flag    string
	isFlag  func(option string) bool
	without string // starts a sentence about the builds that it is taken out of
	advice  string
	parts   []part // the narrowest first
	leg     string // if set, the setting is examined only if that leg differs, and by preference in that
	// candidates is set if objects with and without it cannot be linked together. It matches the lines to look at.
	candidates *regexp.Regexp
}

// part is one of the flags that a setting's flag stands for.
type part struct {
	flag string
	// With the options in on, a build without the setting has this part alone. With those in off,
	// a build with the setting lacks this part alone. A part has one of the two.
	on, off []string
	calls   string // if set, the part is tried only on an object that calls a function whose name starts so
	advice  string
}

const pragmaAdvice = " A #pragma GCC optimize can also turn on fast-math, whatever the flags say."

var unsetLocals = setting{
	name: "unset local variables", kind: inquiry.Uninitialised, leg: localsLeg, without: "With local variables set to zero",
	takeOut: func(r *compiler.Recipe) { r.Locals = compiler.Zeros },
	advice: "A local variable is read before it is set, or a checksum reads a struct's padding. -O2 -Wall often names it. " +
		"In Fortran, set it by an assignment, since a value in its declaration is given only once.",
}

// settings is in the order of the experiments. Fast-math comes before fusing, since it changes what there is to fuse.
var settings = []setting{
	unsetLocals,
	{
		name: "fast-math", kind: inquiry.CompilerFlag, isFlag: compiler.IsFastMath, without: "Without fast-math",
		takeOut: func(r *compiler.Recipe) { r.NoFastMath = true },
		advice:  "Fast-math lets each compiler and each level of optimisation compute in its own way. Build and link without it; for -Ofast, write -O3.",
		parts: []part{
			{flag: "-fno-signed-zeros", on: []string{"-fno-signed-zeros"}},
			{flag: "-fassociative-math", on: []string{"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"}},
			{flag: "-freciprocal-math", on: []string{"-freciprocal-math"}},
			{flag: "-ffinite-math-only", on: []string{"-ffinite-math-only"}},
			{flag: "-fcx-limited-range", on: []string{"-fcx-limited-range"}},
			{flag: "-funsafe-math-optimizations", on: []string{"-funsafe-math-optimizations"}},
		},
	},
	{
		name: "x87 code", kind: inquiry.CompilerFlag, flag: "-mfpmath=387", without: "With SSE code",
		takeOut: func(r *compiler.Recipe) { r.X87 = false },
		advice:  "The x87 keeps values in 80 bits until they are stored. Build for 32-bit x86 with -msse2 -mfpmath=sse.",
	},
	{
		name: "fusing", kind: inquiry.FMA, without: "With -ffp-contract=off",
		takeOut: func(r *compiler.Recipe) { r.NoContraction = true },
		advice: "Build everything with -ffp-contract=off. Changing single lines seldom helps, since the compiler may fuse any " +
			"product with a sum, and gcc ignores #pragma STDC FP_CONTRACT.",
	},
	{
		name: "the sign of char", kind: inquiry.CompilerFlag, flag: "-funsigned-char", without: "With -fsigned-char",
		takeOut: func(r *compiler.Recipe) { r.SignedChar = true },
		advice:  "A plain char is unsigned on arm64 Linux. Write int8_t or uint8_t, or build with -fsigned-char.",
	},
	{
		name: "optimisation", kind: inquiry.CompilerFlag, flag: "-O2", isFlag: compiler.IsLevel, without: "With -O0",
		takeOut: func(r *compiler.Recipe) { r.Unoptimised = true },
		advice:  "Look for an uninitialised variable or other undefined behaviour. -Wall and -fsanitize=address,undefined find much of it.",
		parts: []part{
			{
				flag: "-ftree-vectorize", off: []string{"-fno-tree-vectorize", "-fno-tree-slp-vectorize"}, calls: "_ZGV",
				advice: "A vectorised loop calls libmvec, whose last bits differ from those of libm. Build the file with -fno-tree-vectorize, or with your own function.",
			},
			{
				flag: "-fbuiltin", off: []string{"-fno-builtin"},
				advice: "The compiler works out calls such as sin(0.5) itself, and may round otherwise than libm. Build with -fno-builtin, or write the " +
					"constant. If there is no such call, look for memory from malloc that is read before it is written.",
			},
			{
				flag: "-fstrict-aliasing", off: []string{"-fno-strict-aliasing"},
				advice: "Memory is read through a pointer of another type. Copy the bytes with memcpy, or build with -fno-strict-aliasing.",
			},
			{
				flag: "-fstrict-overflow", off: []string{"-fwrapv"},
				advice: "A signed integer overflows. Use an unsigned one, or build with -fwrapv.",
			},
			{
				flag: "-ffp-contract=fast", off: []string{"-ffp-contract=off"},
				advice: "A function is compiled for processors with FMA, as by target_clones. Build with -ffp-contract=off.",
			},
			{
				flag: "-ftree-vectorize", off: []string{"-fno-tree-vectorize", "-fno-tree-slp-vectorize"},
				advice: "A vectorised loop adds in another order, as #pragma omp simd reduction allows. Sum in a fixed order.",
			},
		},
	},
	{
		name: "code for processors with FMA", kind: inquiry.CompilerFlag, flag: "-mfma", without: "Without -mfma",
		takeOut: func(r *compiler.Recipe) { r.FMA = false },
		advice:  "Contraction was off, so look for code under #ifdef __FMA__, __AVX__ or FP_FAST_FMA, also in headers such as Eigen's." + pragmaAdvice,
	},
	{
		name: "the C++ library", kind: inquiry.StandardLibrary, without: "With your own C++ library",
		takeOut:    func(r *compiler.Recipe) { r.CXXLibrary = "" },
		candidates: regexp.MustCompile(`\b(sort|partial_sort|nth_element|(random_)?shuffle|sample|priority_queue|\w+_heap|unordered_\w+|\w+_distribution|default_random_engine|hash)\s*[<(]`),
		advice: "The standard leaves open the order of ties after sort, the order of an unordered container, and what a distribution or shuffle makes " +
			"of a generator's numbers. Use stable_sort and std::map, and shape the generator's numbers yourself.",
	},
	{
		name: "the compiler", kind: inquiry.Compiler, without: "With one compiler",
		takeOut: func(r *compiler.Recipe) {
			if r.Family != compiler.Arm64 {
				r.Family = ""
			}
		},
		advice: "Look for what the language leaves open, such as the order in which the arguments of f(next(), next()) are " +
			"evaluated, and for undefined behaviour." + pragmaAdvice,
	},
	{
		name: "the size of long", kind: inquiry.WordSize, without: "Built for 64 bits",
		takeOut:    func(r *compiler.Recipe) { r.Narrow = false },
		candidates: regexp.MustCompile(`(?:^|[^g\s]|[^g]\s)\s*\blong\s*(?:[)*,]|\s(?:[^ld\s]|l[^o]|d[^o]))|\d[uU]?[lL]\b`),
		advice: "A long has 32 bits on Windows too, and so does size_t on 32-bit systems. Write int64_t. If there is no such integer, look " +
			"for a checksum over a struct, whose layout differs.",
	},
}
