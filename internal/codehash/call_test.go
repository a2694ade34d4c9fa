package codehash

import (
	"reflect"
	"strings"
	"testing"
)

const keepingCell = `package main
var size, other = 5, 6
var unrelated = load()
var weights = []int{1}
var random = rand.New(source)
var background = context.Background()
var total = sum(weights)
func grow(n int) int { return n * size * weights[0] * total * draw() }
func draw() int { sweep.Run(background, e, o, "seed=1..5"); return random.IntN(9) }
func main() {
	for seed := range 3 {
		println(kernel.Keep("x", func() int { n := seed; return grow(n) }, seed), "shown")
	}
	//more
}
//declarations`

// keptHash returns the hash of the call in a cell, or why it has none.
func keptHash(t *testing.T, source string, types ...reflect.Type) string {
	c, err := parseCell([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	sum, err := c.KeepCall("/a/main.go", 12, types...)
	if err != nil {
		return err.Error()
	}
	return sum
}

func TestAKeptValuesHashFollowsItsFunction(t *testing.T) {
	const same, changed = "the same", "changed"
	const isSet, isLent = "uses size, which the cell changes", "uses weights, which other code"
	for _, test := range [][3]string{
		{`"shown"`, `"other"`, same}, {"load()", "fetch()", same}, {"range 3", "range 4", same},
		{"5, 6", "4, 6", changed}, {"n * size", "n + size", changed}, {"n := seed", "n := -seed", changed}, {"1..5", "1..6", changed},
		{"}, seed)", "})", "uses the local seed"}, {"range 3 {", "range 3 { size++", isSet},
		{"//declarations", "func initialise() { size = 2 }", isSet}, {"//declarations", "var set = func() { size = 2 }", isSet},
		{"//declarations", "func init() { size = 2 }", changed},
		{"//more", "fill(weights)", isLent}, {"//more", "copy(weights[1:], x)", isLent}, {"//more", "w := weights; w[0]++", isLent},
		{"//more", "x := random.IntN(2)", "uses random"}, {"//more", "x := draw()", "uses random"},
		{"//more", "fmt.Println(weights, len(weights), total); use(weights[0], size, background)", same},
		{"//declarations", "func unused() { fill(weights) }", same},
		{`"shown"`, `kernel.Keep("x", load)`, "a line of its own"}, {`"shown"`, `kernel.Keep("y", load)`, changed},
		{"}, seed)", "}, seed).At(1, 2)", same}, {"5, 6", "5, third; var third = size", changed},
	} {
		got := keptHash(t, strings.Replace(keepingCell, test[0], test[1], 1))
		if got == keptHash(t, keepingCell) {
			got = same
		} else if !strings.Contains(got, " ") {
			got = changed
		}
		if !strings.Contains(got, test[2]) || got == same && test[2] != same {
			t.Errorf("%q to %q: %s, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestAKeptValuesHashFollowsTheEnvironmentAndItsParametersFields(t *testing.T) {
	before := keptHash(t, keepingCell)
	t.Setenv("A_SETTING", "1")
	if strings.Contains(before, " ") || keptHash(t, keepingCell) == before {
		t.Errorf("with another environment it is still %q", before)
	}
	layout := func(value any) string { return keptHash(t, keepingCell, nil, reflect.TypeOf(value)) }
	type pair struct{ A, B int }
	first := layout([]*pair{})
	{
		type pair struct{ B, A int }
		if layout([]*pair{}) == first {
			t.Error("the order of the fields does not count")
		}
	}
}
