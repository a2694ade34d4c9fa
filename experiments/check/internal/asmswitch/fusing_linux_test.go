package asmswitch

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

// source has sums of products with every sign, as scalars and as vectors of floats and of doubles.
func source() string {
	text, calls := "#include <stdio.h>\n", ""
	const loop = `__attribute__((noinline)) void f%d(void) {
    %s a[16], b[16], c[16], d[16];
    for (int i = 0; i < 16; i++) a[i] = seed / (i + 3), b[i] = seed / (i + 7), c[i] = seed / (i * i + 19);
    for (int i = 0; i < %d; i++) d[i] = %s;
    for (int i = 0; i < %[3]d; i++) printf("%%a %%a\n", (double)d[i], (double)a[i]);
}
`
	text += "volatile double seed = 1.1;\n"
	n := 0
	for _, number := range []string{"float", "double"} {
		for _, lanes := range []int{1, 16} {
			for _, sum := range []string{"a[i]*b[i] + c[i]", "a[i]*b[i] - c[i]", "c[i] - a[i]*b[i]", "-(a[i]*b[i]) - c[i]", "a[i]*a[i] + a[i]"} {
				n++
				text += fmt.Sprintf(loop, n, number, lanes, sum)
				calls += fmt.Sprintf("f%d();", n)
			}
		}
	}
	return text + "int main(void) {" + calls + "}\n"
}

// The expected outputs are those of gcc's own builds, with and without contraction.
func TestTheSwitchesGiveTheStrictAndTheFusedBuild(t *testing.T) {
	if !testenv.HasV3() {
		testenv.Missing(t, "it needs an amd64 machine with FMA")
	}
	gcc := testenv.Program(t, "gcc")
	t.Chdir(t.TempDir())
	output := func(line ...string) []byte {
		printed, err := exec.Command(line[0], line[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", line, err, printed)
		}
		return printed
	}
	build := func(assembly []byte) {
		os.WriteFile("sums.s", assembly, 0o666)
		output(gcc, "sums.s", "-o", "sums")
	}
	os.WriteFile("sums.c", []byte(source()), 0o666)
	compile := slices.Clip(append([]string{gcc, "-O3", "-g", "-mfma", "-S", "sums.c", "-o", "-"}, Options...))
	strict, fused := output(append(compile, "-ffp-contract=off")...), output(append(compile, "-ffp-contract=fast")...)
	build(strict)
	wantOff := output("./sums")
	build(fused)
	wantOn := output("./sums")
	if slices.Equal(wantOff, wantOn) {
		t.Fatal("fusing changes nothing here")
	}

	build(Fusing(fused, strict))
	if !slices.Equal(output("./sums"), wantOff) {
		t.Error("with no switch on, the output is not the strict build's")
	}
	switches, err := Find("sums")
	program, _ := os.ReadFile("sums")
	for _, s := range switches {
		program[s.Offset] = On
	}
	os.WriteFile("sums", program, 0o777)
	if err != nil || !slices.Equal(output("./sums"), wantOn) {
		t.Errorf("with all %d switches on, the output is not the fused build's: %v", len(switches), err)
	}
}
