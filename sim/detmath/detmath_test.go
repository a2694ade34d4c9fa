package detmath

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/sim/internal/exact"
)

var (
	inf       = float32(math.Inf(1))
	minusZero = math.Float32frombits(signBit)
	theNaN    = math.Float32frombits(0x7FC00000)
	// Quiet and signalling, of both signs, with and without a payload.
	someNaNs = []float32{
		theNaN, math.Float32frombits(0xFFC00000), math.Float32frombits(0x7F800001), math.Float32frombits(0xFFFFFFFF),
	}
)

type function struct {
	name  string
	ours  func(float32) float32
	exact func(*big.Float) *big.Float
	// lo and hi bound the arguments that exact takes.
	lo, hi float32
	hash   uint64
}

var functions = []function{
	{"sin", Sin, exact.Sin, -math.MaxFloat32, math.MaxFloat32, 0x434676901a32373b},
	{"cos", Cos, exact.Cos, -math.MaxFloat32, math.MaxFloat32, 0x6cb70de1ad9b8b67},
	{"exp", Exp, exact.Exp, -200, 200, 0x246af5ca9db27c52},
	{"log", Log, exact.Log, math.SmallestNonzeroFloat32, math.MaxFloat32, 0xd69d0c6c490aeee8},
}

func same(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

// check compares f at ±x with math/big, where that is in its range.
func (f function) check(t *testing.T, x float32) {
	t.Helper()
	for _, x := range []float32{x, -x} {
		if f.lo <= x && x <= f.hi {
			want, _ := f.exact(exact.New(float64(x))).Float32()
			if got := f.ours(x); !same(got, want) {
				t.Errorf("%s(%x) = %x, want %x", f.name, x, got, want)
			}
		}
	}
}

func TestSpecialCases(t *testing.T) {
	cases := map[string][][2]float32{
		"sin": {{0, 0}, {minusZero, minusZero}, {inf, theNaN}, {-inf, theNaN}},
		"cos": {{0, 1}, {minusZero, 1}, {inf, theNaN}, {-inf, theNaN}},
		"exp": {
			{0, 1}, {minusZero, 1}, {inf, inf}, {-inf, 0}, {math.MaxFloat32, inf}, {-math.MaxFloat32, 0},
			{88.72284, inf}, {-103.97208, math.SmallestNonzeroFloat32}, {-103.97209, 0},
		},
		"log": {
			{1, 0}, {0, -inf}, {minusZero, -inf}, {inf, inf},
			{-inf, theNaN}, {-1, theNaN}, {-math.SmallestNonzeroFloat32, theNaN},
		},
	}
	for _, f := range functions {
		for _, x := range someNaNs {
			cases[f.name] = append(cases[f.name], [2]float32{x, theNaN})
		}
		for _, c := range cases[f.name] {
			if got := f.ours(c[0]); !same(got, c[1]) {
				t.Errorf("%s(%v) = %v (%#x), want %v", f.name, c[0], got, math.Float32bits(got), c[1])
			}
		}
	}
}

// The files hold every argument within 2^-25 ULP of a tie, from prove -hard.
func TestHardCases(t *testing.T) {
	for _, f := range functions {
		text, err := os.ReadFile(filepath.Join("testdata", f.name+".txt"))
		if err != nil || len(text) == 0 {
			t.Fatalf("no hard cases for %s: %v", f.name, err)
		}
		for line := range strings.Lines(string(text)) {
			field, _, _ := strings.Cut(line, " ")
			x, err := strconv.ParseFloat(field, 32)
			if err != nil {
				t.Fatal(err)
			}
			f.check(t, float32(x))
		}
	}
}

// Every power of two, where the methods switch, and where Exp leaves the range.
func TestEdges(t *testing.T) {
	edges := []float32{math.Pi / 2, math.Pi, 2 * math.Pi, 0.75, 1.5, 87.33654, 88.72283, 103.97208, math.MaxFloat32}
	for e := -149; e <= 127; e++ {
		edges = append(edges, float32(math.Ldexp(1, e)))
	}
	for _, f := range functions {
		for _, x := range edges {
			f.check(t, math.Nextafter32(x, 0))
			f.check(t, x)
			f.check(t, math.Nextafter32(x, inf))
		}
	}
}

// moderate returns a float32 of either sign, from 2^-8 to 2^8 in size.
func moderate(rng *rand.Rand) float32 {
	return math.Float32frombits(rng.Uint32()&(signBit|(16<<23-1)) + (127-8)<<23)
}

func TestRandomArguments(t *testing.T) {
	for _, f := range functions {
		rng := rand.New(rand.NewPCG(1, 0))
		for range 2000 {
			f.check(t, math.Float32frombits(rng.Uint32()))
			f.check(t, moderate(rng))
		}
	}
}

// mix adds y to a hash, in the manner of FNV-1a.
func mix(hash uint64, y float32) uint64 {
	return (hash ^ uint64(math.Float32bits(y))) * (1<<40 + 0x1b3)
}

// The other tests say that the results are right. This one says that they are
// the same everywhere, over far more arguments.
func TestSameBitsOnEveryPlatform(t *testing.T) {
	for _, f := range functions {
		var hash uint64
		for b := uint64(0); b < 1<<32; b += 1021 {
			hash = mix(hash, f.ours(math.Float32frombits(uint32(b))))
		}
		if hash != f.hash {
			t.Errorf("%s: hash %#016x, want %#016x", f.name, hash, f.hash)
		}
	}
	var hash uint64
	rng := rand.New(rand.NewPCG(2, 0))
	for range 1 << 21 {
		hash = mix(hash, Atan2(math.Float32frombits(rng.Uint32()), math.Float32frombits(rng.Uint32())))
		hash = mix(hash, Atan2(moderate(rng), moderate(rng)))
	}
	if want := uint64(0xea5fb0bbf251cf25); hash != want {
		t.Errorf("atan2: hash %#016x, want %#016x", hash, want)
	}
}

// A fused product would change about one result in 2^29, too few for a hash to
// notice. So this reads the source.
func TestSourceIsPortable(t *testing.T) {
	allowed := []string{"Float32bits", "Float32frombits", "Float64bits", "Float64frombits", "Pi", "Ln2"}
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				if types.ExprString(n.X) == "math" && !slices.Contains(allowed, n.Sel.Name) {
					t.Errorf("%v: uses math.%s", files.Position(n.Pos()), n.Sel.Name)
				}
			case *ast.BinaryExpr:
				call, ok := stack[len(stack)-1].(*ast.CallExpr)
				if n.Op == token.MUL && !(ok && types.ExprString(call.Fun) == "float64") {
					t.Errorf("%v: product without a float64 conversion", files.Position(n.Pos()))
				}
			}
			return true
		})
	}
}

func Example() {
	fmt.Println(Sin(1), Cos(1), Exp(1), Log(2), Atan2(1, -1))
	// Output: 0.84147096 0.5403023 2.7182817 0.6931472 2.3561945
}
