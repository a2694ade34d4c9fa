package prebuilt

import (
	"debug/elf"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

// exact matches the functions whose results IEEE 754 or C define to the bit, and those that compute no float.
var exact = regexp.MustCompile(`^(fe[a-z]+|matherr|(__)?(` +
	`canonicalize|ceil|cimag|conj|copysign|cproj|creal|drem|fabs|fdim|finite|floor|fma|fm(ax|in)[a-z_]*?|fmod|fpclassify|frexp|u?fromfpx?|getpayload|` +
	`ilogb|iscanonical|iseqsig|isinf|isnan|issignaling|ldexp|llogb|l?l?rint|l?l?round|logb|modf|nan|nearbyint|next(after|down|toward|up)|remainder|remquo|` +
	`roundeven|scalb(l?n)?|setpayload(sig)?|signbit|significand|sqrt|totalorder(mag)?|trunc|(d|f|f32x?|f64x?)(add|div|fma|mul|sqrt|sub)` +
	`)(f|l|f32x?|f64x?|f128)?(_finite)?)$`)

func functionsOf(t *testing.T, library string) (names []string) {
	file, err := elf.Open(library)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, _ := file.DynamicSymbols() // without any, the test fails
	for _, s := range symbols {
		if kind := elf.ST_TYPE(s.Info); s.Section != elf.SHN_UNDEF && (kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC) {
			names = append(names, s.Name)
		}
	}
	return names
}

func buildLibm(t *testing.T) string {
	testenv.Program(t, "gcc")
	if glibcVersion() == "" {
		testenv.Missing(t, "there is no glibc")
	}
	library := filepath.Join(t.TempDir(), "libm.so")
	if err := compile(t.Context(), sourceOf("libm"), library); err != nil {
		t.Fatal(err)
	}
	return library
}

// A function that the leg lacked would pass as having nothing to act on.
func TestOtherLibmHasEveryInexactFunctionOfTheSystems(t *testing.T) {
	ours := functionsOf(t, buildLibm(t))
	for _, name := range []string{"libm.so.6", "libmvec.so.1"} {
		path, _ := exec.Command("gcc", "-print-file-name="+name).Output()
		theirs := functionsOf(t, strings.TrimSpace(string(path)))
		lacking := slices.DeleteFunc(slices.Clone(theirs), func(f string) bool { return exact.MatchString(f) || slices.Contains(ours, f) })
		if len(lacking) > 0 || len(theirs) < 50 {
			t.Errorf("of the %d functions of %s, it lacks %v", len(theirs), name, lacking)
		}
	}
}

func TestOtherLibmMovesUnusualCallsALittle(t *testing.T) {
	library, program := buildLibm(t), filepath.Join(t.TempDir(), "calls")
	if out, err := exec.Command("gcc", "-fno-builtin", "testdata/calls.c", "-o", program, "-lmvec", "-lm").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := func(env ...string) []string {
		cmd := exec.Command(program)
		cmd.Env = env
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	plain, moved := run(), run("LD_PRELOAD="+library)
	if idle := run("LD_PRELOAD="+library, "ULPLAB_ONLY="+os.DevNull); !slices.Equal(idle, plain) || len(plain) != 26 {
		t.Errorf("where it is to act nowhere, it gives\n%v\nand not\n%v", idle, plain)
	}
	for i := 0; i < len(plain); i += 2 {
		was, _, _ := big.ParseFloat(plain[i+1], 0, 64, big.ToNearestEven)
		is, _, _ := big.ParseFloat(moved[i+1], 0, 64, big.ToNearestEven)
		change, _ := is.Quo(is.Sub(is, was), was).Float64()
		if change == 0 || max(change, -change) > 0x1p-23 { // an ULP of a float at most
			t.Errorf("%s goes from %s to %s", plain[i], plain[i+1], moved[i+1])
		}
	}
}
