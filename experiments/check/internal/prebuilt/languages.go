package prebuilt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/launch"
)

// language is what a program is written in, as its files show.
type language struct {
	file *regexp.Regexp // matches the name of its runtime
	// compiler is what it leaves in the comment of an executable, if it has no runtime.
	compiler                  string
	mathAdvice, workersAdvice string
	hashes                    *hashSeed // nil if it has none to choose
	notTried                  []string
}

// hashSeed decides the order of a language's hash tables.
type hashSeed struct {
	variable string
	option   func(seed int) string // the variable's value
	pin      int                   // a seed that gives one order in every run
	others   []int
	finding  inquiry.Finding
}

func (h *hashSeed) setting(seed int) []string { return []string{h.variable + "=" + h.option(seed)} }

func (h *hashSeed) pinned() []string { return h.setting(h.pin) }

const (
	javaVariable   = "JAVA_TOOL_OPTIONS"
	identityHashes = "-XX:+UnlockExperimentalVMOptions -XX:hashCode="
	fixedChunks    = "Split the work into chunks of a fixed size, and combine their results in a fixed order. "
)

var (
	java = &language{
		file:          regexp.MustCompile(`^libjvm\.so$`),
		mathAdvice:    "Call StrictMath in place of Math. The language fixes its bits.",
		workersAdvice: fixedChunks + "A parallel stream's sum or reduce splits by the number of cores.",
		hashes: &hashSeed{
			variable: javaVariable, pin: 2, others: []int{3}, // with 2 all hashes are equal, and with 3 they count up
			option: func(kind int) string { return withOwn(javaVariable, fmt.Sprint(identityHashes, kind)) },
			finding: inquiry.Finding{
				Kind: inquiry.HashOrder, Evidence: "Giving objects other identity hashes",
				Advice: "Look for a HashMap or a HashSet whose keys have no hashCode of their own, as enums do not. Use a LinkedHashMap, an EnumMap or a TreeMap.",
			},
		},
		notTried: []string{"another version of Java"},
	}
	node = &language{
		file:          regexp.MustCompile(`^(node(js)?|libnode\.so.*)$`),
		mathAdvice:    "JavaScript leaves the last bit of these functions to the engine. Use a library that is written in plain arithmetic, or in WebAssembly.",
		workersAdvice: fixedChunks + "Messages from workers arrive in any order.",
		notTried:      []string{"JavaScript's ** operator, whose last bit is the engine's choice"},
	}
	python = &language{
		file:          regexp.MustCompile(`^python[\d.]+\w?$`), // and not libpython, which many programs link and never start
		mathAdvice:    "Python's math, its ** and random.gauss call the system's maths library. Use mpmath or decimal, or your own polynomial in plain arithmetic.",
		workersAdvice: fixedChunks + "math.fsum gives one result in any order, and imap keeps the order that imap_unordered does not.",
		hashes: &hashSeed{
			variable: "PYTHONHASHSEED", option: strconv.Itoa, others: []int{1, 2, 3, 4, 5, 6, 7, 8, 9},
			finding: inquiry.Finding{
				Kind: inquiry.HashOrder, Evidence: "Setting another PYTHONHASHSEED",
				Advice: "Look for a loop over a set of strings, or for a call of hash. Walk sorted(the set), or keep a dict, which has the order of insertion.",
			},
		},
		notTried: []string{"NumPy's own vector code for sin, exp and the like"},
	}
	dotNet = &language{
		file:          regexp.MustCompile(`^(mono(-sgen)?|libmono.*\.so.*|libcoreclr\.so|libclrjit\.so)$`),
		mathAdvice:    "System.Math calls the system's maths library. Use fixed point, or functions that are written in C#.",
		workersAdvice: fixedChunks + "Parallel.For and PLINQ split by the number of cores.",
		notTried:      []string{"estimates such as Sse.ReciprocalSqrt, in code that is compiled as it runs"},
	}
	rust = &language{
		compiler:      "rustc",
		mathAdvice:    "The methods of f32 and f64 call the system's maths library. The libm crate has the same functions, with the same bits everywhere.",
		workersAdvice: fixedChunks + "With rayon, collect the sums of par_chunks, and add those up.",
	}
	// native is C, C++, Fortran, and all that is not known.
	native = &language{
		mathAdvice: "C libraries differ in the last bit, and glibc picks its code by the processor. Compile one implementation into " +
			"the program, such as the correctly rounded CORE-MATH or your own polynomial, with -ffp-contract=off.",
		workersAdvice: fixedChunks + "In place of an OpenMP reduction of floats, store each chunk's sum in an array, and add that up after the loop.",
	}

	languages = []*language{java, node, python, dotNet, rust}
)

// withOwn puts some options after those that the user has in a variable.
func withOwn(variable, options string) string {
	return strings.TrimSpace(os.Getenv(variable) + " " + options)
}

// javaOptions also has the JVM read an empty file of options, which shows that it took the others.
func javaOptions(options string) preparation {
	return func(_ context.Context, t *Toolchain, target *inquiry.Target) error {
		marker := filepath.Join(t.Scratch(), target.Name+"-options")
		target.Program.Env = []string{fmt.Sprintf(`%s=%s "-XX:VMOptionsFile=%s"`, javaVariable, withOwn(javaVariable, options), marker)}
		target.Evidence = func(run launch.Ending) inquiry.Evidence {
			if run.Unseen == "" && !run.HasRead(marker) {
				return inquiry.Evidence{Reach: inquiry.Unreached, Text: "the JVM did not get its options", Remedy: "pass " + javaVariable + " on to it"}
			}
			return inquiry.Evidence{Text: "the JVM took its options"}
		}
		return os.WriteFile(marker, nil, 0o600)
	}
}

func prepareNodeMath(_ context.Context, t *Toolchain, target *inquiry.Target) error {
	script := filepath.Join(t.Scratch(), "math.cjs")
	text, _ := sources.ReadFile("preload/math.js") // it is embedded
	target.Program.Env = []string{"NODE_OPTIONS=" + withOwn("NODE_OPTIONS", "--require "+strconv.Quote(script)), t.reportSetting(target.Name)}
	target.Evidence = func(launch.Ending) inquiry.Evidence {
		r := t.takeReport(target.Name)
		if len(r.programs) == 0 {
			return inquiry.Evidence{Reach: inquiry.Unreached, Text: "Node did not load the other Math", Remedy: "pass NODE_OPTIONS on to it"}
		}
		return r.evidence("one ULP was taken from %s", "result", "it got no inexact result from Math")
	}
	return os.WriteFile(script, text, 0o600)
}
