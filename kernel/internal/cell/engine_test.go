//go:build unix

package cell

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

func newEngine(t *testing.T) *Engine {
	e, err := New(testenv.Root(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// transcript runs a cell and returns its text, with displays in brackets and a
// failure at the end.
func transcript(ctx context.Context, e *Engine, count int, source string) string {
	var out strings.Builder
	failure := e.Execute(ctx, count, source, func(o Output) {
		out.WriteString(o.Text)
		if o.Data != nil {
			fmt.Fprintf(&out, "[%s]", o.Data["text/plain"])
		}
	})
	if failure != nil {
		out.WriteString("FAILED " + strings.Join(failure.Traceback(), "\n"))
	}
	return out.String()
}

// session runs cells in turn. Each is followed by what it must print; "…" at the
// start of that means that only the end is given.
func session(t *testing.T, cellsAndOutputs ...string) {
	t.Parallel()
	e := newEngine(t)
	for i := 0; i < len(cellsAndOutputs); i += 2 {
		source, want := cellsAndOutputs[i], cellsAndOutputs[i+1]
		got := transcript(t.Context(), e, i/2+1, source)
		if end, partial := strings.CutPrefix(want, "…"); got != want && !(partial && strings.HasSuffix(got, end)) {
			t.Fatalf("cell %d:\n%s\nprinted\n%s\nwant\n%s", i/2+1, source, got, want)
		}
	}
}

func TestDeclarationsCarryOverAndAreReplaced(t *testing.T) {
	session(t,
		"import r \"math/rand/v2\"\nconst (\n\ta = iota\n\tb\n\tc\n)\nvar x, y = pair()\nfunc pair() (int, int) { return 1, r.IntN(1) + 2 }\n"+
			"type T[E any] struct{}\nfunc (*T[E]) M() string { return strings.ToUpper(`old`) }\nfunc init_once() { fmt.Print(`init `) }", "init ",
		"const b = 9\nvar x = `x`\nfunc (T[E]) M() string { return `new` }\n%%\nfmt.Print(a, b, c, x, y, T[int]{}.M())", "init 0 9 2x2new",
		"%rm T init_once a\n%ls", "const  b\nconst  c\nfunc   pair\nimport r\nvar    x\nvar    y\n",
		"package main\nvar data = []int{c}\nfunc main() { fmt.Print(data, sim.ChunkSize) }", "[2] 128",
		"//go:noinline\nfunc kept() {}\n%%\nkept()", "",
		"!*grep -c go:noinline main.go", "1\n",
		"%reset\n%ls", "Nothing is declared.\n",
		"%%\n_ = c", "FAILED CompileError: cell[8]:2:5: undefined: c",
	)
}

func TestFailuresNameTheLine(t *testing.T) {
	session(t,
		"var n = 1\n\nfunc at(i int) int {\n\treturn []int{7}[i]\n}", "",
		"var n = 2\n!true\n%%\nvar s string = n\nprint(s)", "FAILED CompileError: cell[2]:4:16: cannot use n (variable of type int) as string value in variable declaration\n"+
			"The cell was not run, so later cells still have the earlier n.",
		"var n = 3\n%%\nat(n)", "…FAILED Panic: cell[1]:4: runtime error: index out of range [3] with length 1",
		"var n = 4\n%%\nos.Exit(3)", "FAILED Exit: the cell ended with exit status 3",
		"\r\nn := 5", "FAILED SyntaxError: cell[5]:2:1: expected declaration, found n\nStatements go after a line that says %%, with no space before it.\n"+showHint,
		"%%\n\nkernel.Check(errors.New(`no`))", "…FAILED Error: cell[6]:3: no",
		"%%\nkernel.Check(errors.Join(io.EOF, io.EOF))", "…FAILED Error: cell[7]:2: EOF",
		"%%\nprint(n)", "4",
		"%%\nn + 1", "…is not used\n"+showHint,
	)
}

func TestAFailedCellKeepsWhatLaterOnesCanUse(t *testing.T) {
	session(t,
		"type T struct{ Old int }\nfunc (t T) Get() int { return t.Old }\nvar good = 7\n%%\npanic(1)", "…Panic: cell[1]:5: 1",
		"func boom() int { panic(2) }\nvar fine = T{good}.Get()\nvar bad = boom()\nfunc usesBad() int { return bad }", "…do not get its bad and usesBad.",
		"func init_b() { print(`b`) }\nfunc init_a() { print(`a`) }\n%%\nprint(fine, boom != nil)", "ab7true",
		"func init_c() { os.Exit(1) }\n%rm init_a init_b", "…do not get its init_c.",
		"var checked = kernel.Must(os.Open(`nothing`))", "…do not get its checked.",
		"var good, other = boom(), 1", "…The cell failed before main, so later cells do not get its other, and still have the earlier good.",
		"type T struct{ New int }", "…remove it with: %rm T.Get\nThe cell was not run, so later cells still have the earlier T.",
		"//gonb:%rm T.Get \\\n//gonb:fine\ntype T struct{ New int }\n%%\nprint(T{good}.New)", "7",
	)
}

// The types stand in for those of GoNB's client.
func TestGoNBsWidgetsAndInputFailAtOnce(t *testing.T) {
	const client = `type request struct{ Address string }
func ask(mime, name string) {
	gob.RegisterName("github.com/janpfeifer/gonb/gonbui/protocol."+name, request{})
	pipe, _ := os.OpenFile(os.Getenv("GONB_PIPE"), os.O_WRONLY, 0)
	gob.NewEncoder(pipe).Encode(struct{ Data map[string]any }{map[string]any{mime: request{"/slider"}}})
}`
	refused := "FAILED Error: " + errNeedsGoNB.Error()
	session(t, client, "",
		"%%\nask(`gonb/comm_subscribe`, `CommSubscription`)\ntime.Sleep(time.Hour)", refused,
		"%%\nask(`gonb/comm_value`, `CommValue`)\ntime.Sleep(time.Hour)", refused,
		"%%\nask(`gonb/jupyter_input`, `InputRequest`)", refused,
	)
}

func TestAnInterruptNamesTheLine(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	ctx, interrupt := context.WithCancel(t.Context())
	// Whenever the signal comes, the cell is on line 2. The loop does something, since the jump of an empty one has no line.
	failure := e.Execute(ctx, 1, "func spin(n *atomic.Int64) {\n\tfor fmt.Print(`go`); n.Add(1) > 0; {}\n}\n%%\nspin(new(atomic.Int64))", func(o Output) {
		interrupt()
		if o.Text != "go" {
			t.Errorf("the cell shows %q", o.Text)
		}
	})
	if failure.Message != "cell[1]:2: the cell was interrupted" || !slices.Equal(e.Names(), []string{"spin"}) {
		t.Errorf("got %v, and %v is declared", failure, e.Names())
	}
}

func TestAnInterruptBeforeACellHasCompiledSaysWhatIsLost(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	transcript(t.Context(), e, 1, "var old = 1")
	ctx, interrupt := context.WithCancel(t.Context())
	// Commands run before the compiler does, so the interrupt comes in time.
	failure := e.Execute(ctx, 2, "%ls\nvar old = 2\nfunc fresh() {}\n%%\nfresh()", func(Output) { interrupt() })
	const want = "Interrupted: the cell was interrupted\nThe cell had not been compiled yet, so later cells do not get its fresh, and still have the earlier old."
	if got := strings.Join(failure.Traceback(), "\n"); got != want || transcript(t.Context(), e, 3, "%%\nprint(old)") != "1" {
		t.Errorf("got %q, and %v is declared", got, e.Names())
	}
}

func TestAKeptValueIsWhatItsCellLastStored(t *testing.T) {
	const declarations = `type state struct{ X []float64 }
func model(name string) sim.ModelOf[state, float64] {
	return sim.ModelOf[state, float64]{Name: name, Entities: 1, Ticks: 60, Init: func(s *state, _ *sim.Env[float64]) { s.X[0] = 1 }, Step: func(s *state, _ *sim.Env[float64]) { s.X[0] *= 2 }}
}
func pair(ulps string) *twin.Result {
	return kernel.Keep("pair", func() *twin.Result { return kernel.Must(twin.Run(context.Background(), model("own"), experiments.Options{}, "b.inject-ulps="+ulps)) }, model("own"))
}
func drawn(r *twin.Result) string { return fmt.Sprint(r.Comparison.SplitText(), kernel.HTML(chart.AbsoluteGrowth(r.Comparison)), kernel.HTML(r)) }
func kept() *twin.Result { return kernel.Kept[*twin.Result]("pair", model("own")) }
`
	session(t,
		declarations+"%%\nfmt.Print(drawn(pair(`1`)) == drawn(kept()))", "true",
		"%%\nfmt.Print(kept().FirstVisibleTick)", "46", // 2^46 ULPs of 1 are 1/64
		"%%\npair(`4`)", "",
		"%%\nfmt.Print(kept().FirstVisibleTick)", "44",
		"%%\nkernel.Kept[*twin.Result](`pair`, model(`other`))", "…run the cell that keeps it first",
		"%%\nkernel.Kept[int](`pair`, model(`own`))", "…is kept as a *twin.Result, and not as a int",
		"type T struct{ a int8 }\n%%\nkernel.Keep(`t`, func() T { return T{1} })\nkernel.Keep(`f`, func() func() { return main })", "",
		"type T struct{ a string }\n%%\nkernel.Kept[T](`t`)", "…has changed since it was kept; run the cell that keeps it again",
		"%%\nkernel.Kept[func()](`f`)", "…could not be kept, since it holds a func()",
		"%%\nkernel.Show(strconv.Atoi(`x`))", `…cell[10]:2: strconv.Atoi: parsing "x": invalid syntax`,
	)
}

func TestSliders(t *testing.T) {
	session(t,
		"%%\nkernel.Sliders(func(m sim.Model, n uint8) string { return fmt.Sprint(m, n) }, kernel.Over(`m`, `pull`), kernel.Over(`n`, 1, 2))", `…["Sliders, at m=pull n=1\npull1"]`,
		"%%\nkernel.Sliders(func(n uint8) int { return 0 }, kernel.Over(`n`, 300))", "…cell[2]:2: the slider n has the int 300, but its function takes a uint8 there",
		"%%\nkernel.Sliders(strconv.Itoa, kernel.Over(`n`, 1000000.5))", "…but its function takes a int there",
		"%%\nkernel.Sliders(strconv.Atoi, kernel.Over(`s`, `1`, `x`))", `…with s = x: strconv.Atoi: parsing "x": invalid syntax`,
		"%%\nkernel.Sliders(strconv.Itoa, kernel.Over(`n`, make([]int, 401)...))", "…limit of 400 combinations, each of which is worked out ahead; give fewer values",
		"%%\nkernel.Sliders(func(int) string { return strings.Repeat(`x`, 49<<20) }, kernel.Over(`n`, 1))", "…give fewer values, or show less",
		"%%\nkernel.Sliders(func(n int, s string) int {\n\treturn 6 / n\n}, kernel.Over(`n`, 1, 0), kernel.Over(`s`, `a`))",
		"…FAILED Panic: cell[7]:3: with n = 0, s = a: runtime error: integer divide by zero",
		"%%\nkernel.Sliders(func(s string) int {\n\treturn kernel.Must(strconv.Atoi(s))\n}, kernel.Over(`s`, `1`, `x`))",
		`…FAILED Error: cell[8]:3: with s = x: strconv.Atoi: parsing "x": invalid syntax`,
		"%%\nkernel.Sliders(func(sim.Definition) int { return 0 }, kernel.Over(`m`, models.All()[3:]...))", `…["Sliders, at m=lorenz\n0"]`,
	)
}

func TestCommands(t *testing.T) {
	session(t,
		"%env GREETING \"a b\"\n%env N=2\n!mkdir sub; \\\necho $GREETING$N\n%cd sub\n!touch made", "…/sub\n",
		"var size = flag.Int(`size`, 0, ``)\n%args -size=3 \"x y\"\n%%\n_, err := os.Stat(`made`)\nfmt.Print(*size, flag.Args(), os.Getenv(`GREETING`), err)", "3 [x y]a b<nil>",
		"%% -size 4\nfmt.Print(*size, `\n%d\n!x`)\n/*\n%wasm\n*/", "4\n%d\n!x",
		"\n%widgets", "FAILED Error: cell[4]:2: %widgets needs GoNB (https://github.com/janpfeifer/gonb); %help lists what this kernel has",
		"!echo no >&2; exit 4", "no\nFAILED Error: cell[5]:1: exit status 4",
		"%rm nothing", "…nothing is not declared; %ls lists what is",
		"%env A \"b", "…a quote is not closed",
		"%help", "…need GoNB:\nhttps://github.com/janpfeifer/gonb\n",
		"!printf 'caf\\303'; sleep 0.05; printf '\\251 \\377'", "café \uFFFD",
		"!yes | head -c 20000000", "…the rest is left out.]\n",
	)
}

func TestOutputsArriveWholeAndInOrder(t *testing.T) {
	var want strings.Builder
	for i := range 200 {
		fmt.Fprintf(&want, `%d["%[1]d"]`, i)
	}
	const loop = "%%\nfor i := range 200 {\n\tfmt.Print(i)\n\tkernel.Show(i)\n}"
	session(t,
		loop, want.String(),
		"%%\nkernel.Progress(`work`, 0.5)\nkernel.Progress(`work`, 1)\nkernel.Show((*analysis.Comparison)(nil))", `["50% work"][""]["\u003cnil\u003e"]`,
		// This stands in for GoNB's own client, which takes the name before main.
		"type theirs struct{ Address string }\nfunc init() { gob.RegisterName(`github.com/janpfeifer/gonb/gonbui/protocol.CommValue`, theirs{}) }\n"+
			"%%\nkernel.Show(1, 2)", `["1"]["1"]["2"]["2"]`,
	)
}

// Each process holds a pipe open, so its end shows that all have ended.
func TestInterruptEndsTheWholeGroup(t *testing.T) {
	e := newEngine(t)
	held := filepath.Join(e.cwd, "held")
	if err := syscall.Mkfifo(held, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		f, err := os.Open(held)
		if err == nil {
			defer f.Close()
			f.Read(make([]byte, 1))
			interrupt()
			_, err = io.ReadAll(f)
		}
		ended <- err
	}()
	got := transcript(ctx, e, 1, "%%\nsignal.Ignore(os.Interrupt)\nexec.Command(`sh`, `-c`, `exec >held; sleep 9999 & echo; wait`).Run()")
	if err := <-ended; err != nil || got != "FAILED Interrupted: cell[1]:3: the cell was interrupted" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestParametersAreCheckedAgainstTheirTypes(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	cells := []string{"type level int8", `const scale, name = 1.5, "x"
var (
	n     = 3
	small level
	model = sim.Bounce
	on    bool
	f     float32
	wait  = time.Second
	sizes []uint16
	ch    chan int
)`}
	for setting, want := range map[Setting]string{
		{"n", "1; os.Exit(0)"}: "n has the type int and takes a whole number",
		{"small", "128"}:       "from -128 to 127",
		{"on", "maybe"}:        "true or false",
		{"f", "-0"}:            "is not 0",
		{"f", "1e-60"}:         "is not 0",
		{"f", "1e39"}:          "a finite number",
		{"sizes", "1,-1"}:      "each item of which has the type uint16",
		{"ch", "1"}:            "cannot be given as text",
		{"level", "1"}:         "the notebook has: scale, name, n, small, model, on, f, wait, sizes, ch",
	} {
		if _, err := e.Inject(t.Context(), cells, []Setting{setting}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %q", setting, err, want)
		}
	}
	const awkward = "a\"; `b`\n%%\n!echo \\ é\x00"
	injected, err := e.Inject(t.Context(), cells, []Setting{
		{"scale", "3"}, {"name", awkward}, {"n", "010"}, {"small", "-0x80"}, {"model", "pull"}, {"on", "TRUE"}, {"f", "0.1"}, {"wait", "1.5m"}, {"sizes", "1, 2"},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for i, source := range append(cells, injected, "%%\nfmt.Printf(`%v %s %v %v %T=%[5]v %v %v %v %v`, scale/2, name, n, small, model, on, f, wait, sizes)") {
		got += transcript(t.Context(), e, i+1, source)
	}
	if want := "1.5 " + awkward + " 10 -128 sim.Model=pull true 0.1 1m30s [1 2]"; got != want {
		t.Errorf("got %q, want %q, from\n%s", got, want, injected)
	}
}
