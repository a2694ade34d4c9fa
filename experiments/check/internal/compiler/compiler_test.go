package compiler

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, line string) Args {
	t.Helper()
	args, err := Parse(strings.Fields(line))
	if err != nil {
		t.Fatal(err)
	}
	return args
}

func TestEachArgumentGetsItsRole(t *testing.T) {
	args := parse(t, "-O2 -I a.c -include b.c -MF c.o -c main.CPP -oout -x c text.txt -x none old.o -Wl,--whole-archive,lib.a -L dir -lm -l z")
	for role, want := range map[Role]string{Source: "main.CPP text.txt", Input: "old.o lib.a", Output: "out", Library: "m z", LibraryDir: "dir"} {
		got := strings.Join(args.Values(role), " ")
		if got != want {
			t.Errorf("role %d: got %q, want %q", role, got, want)
		}
	}
}

// The quoting is that of gcc's manual, under "@file".
func TestResponseFilesAreReadInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("outer", []byte("'a b.c'\r\n\"-DQ=\\\"x\\\"\" @inner c\\ d.c"), 0o666)
	os.WriteFile("inner", []byte("-D$X;"), 0o666)
	os.WriteFile("loop", []byte("@loop"), 0o666)
	got, want := parse(t, "-c @outer @missing").Words(), []string{"-c", "a b.c", `-DQ="x"`, "-D$X;", "c d.c", "@missing"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	_, err := Parse([]string{"@loop"})
	if err == nil {
		t.Error("a file that includes itself was read")
	}
}

func TestARecipeChangesOnlyWhatItIsFor(t *testing.T) {
	gcc, clang, gfortran := Driver{"cc", C, GCC}, Driver{"clang", C, Clang}, Driver{"f95", Fortran, GCC}
	for _, c := range []struct {
		recipe     Recipe
		driver     Driver
		line, want string
	}{
		{Recipe{}, gcc, "-O2 -s a.c", "cc -O2 a.c -g"},
		{Recipe{FMA: true}, gcc, "-O2 -ffp-contract=off", "cc -O2 -ffp-contract=off -g -mfma -w"},
		{Recipe{FMA: true}, gcc, "-std=c11", "cc -std=c11 -g -mfma -O2 -ffp-contract=fast -w"},
		{Recipe{FMA: true}, clang, "-O0", "clang -O0 -g -mfma -ffp-contract=on -w"},
		{Recipe{NoFastMath: true}, gcc, "-Ofast -ffinite-math-only -fno-math-errno", "cc -fno-math-errno -g -O3 -w"},
		{Recipe{Unoptimised: true}, gcc, "-O2 -Os", "cc -O2 -Os -g -O0 -w"},
		{Recipe{Family: Arm64}, gcc, "-march=native -msse2 -O2", "aarch64-linux-gnu-gcc -O2 -g -w"},
		{Recipe{Family: Clang}, gfortran, "-O2", "f95 -O2 -g"},
	} {
		got := strings.Join(c.recipe.Apply(c.driver, parse(t, c.line)), " ")
		if got != c.want {
			t.Errorf("%+v on %q: got %q, want %q", c.recipe, c.line, got, c.want)
		}
	}
}
