package markdown_test

import (
	"encoding/xml"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/markdown"
)

func render(text string) string { return markdown.WithoutHTML().Parse(text).HTML() }

var (
	picture = regexp.MustCompile(`(?s)<span class="formula( display)?"[^>]*><svg [^>]*?aria-label="([^"]*)".*?</svg></span>`)
	glyph   = regexp.MustCompile(`data-c="(\w+)"`)
)

// outline returns the HTML with ⟨TeX⟩ for each formula that was typeset, and ⟪TeX⟫ for each on a line of its own.
func outline(text string) string {
	return strings.TrimSpace(picture.ReplaceAllStringFunc(render(text), func(whole string) string {
		parts := picture.FindStringSubmatch(whole)
		if parts[1] != "" {
			return "⟪" + html.UnescapeString(parts[2]) + "⟫"
		}
		return "⟨" + html.UnescapeString(parts[2]) + "⟩"
	}))
}

func TestWhatIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		`$a_1*b_2*c$ and *x*`:                      `<p>⟨a_1*b_2*c⟩ and <em>x</em></p>`,
		`$\{a\} \\ b<c$`:                           `<p>⟨\{a\} \\ b<c⟩</p>`,
		`so \(x^2\), then $$y$$ on`:                `<p>so ⟨x^2⟩, then ⟪y⟫ on</p>`,
		"$a +\nb$":                                 "<p>⟨a +\nb⟩</p>",
		"Thus\n$$\na\n+ b\n=\nc\n$$\nholds":        "<p>Thus</p>\n<p>⟪a\n+ b\n=\nc⟫</p>\n<p>holds</p>",
		"Thus $$\na\n$$\nand $$b$$":                "<p>Thus ⟪a⟫\nand ⟪b⟫</p>",
		"\\[\n- x\n\\]":                            "<p>⟪- x⟫</p>",
		"\\begin{align}\na &= 1\\\\\n\\end{align}": "<p>⟪\\begin{align}\na &= 1\\\\\n\\end{align}⟫</p>",
		"> $$\n> a\n> $$":                          "<blockquote>\n<p>⟪a⟫</p>\n</blockquote>",
		"- one\n\n  $$\n  - a\n  $$\n- two":        "<ul>\n<li>\n<p>one</p>\n<p>⟪- a⟫</p>\n</li>\n<li>\n<p>two</p>\n</li>\n</ul>",
		"$$\r\na\r\n$$\r\n":                        "<p>⟪a⟫</p>",
		`$ x + y $ and $\text{if $x>0$}$`:          `<p>⟨x + y⟩ and ⟨\text{if $x>0$}⟩</p>`,
		`$HOME/bin:$PATH, ${OUT}/${RUN}`:           `<p>$HOME/bin:$PATH, ${OUT}/${RUN}</p>`,
		"# a\r$b$":                                 "<h1>a</h1>\n<p>⟨b⟩</p>",
		`It costs $5 and $6, or $5-$6`:             `<p>It costs $5 and $6, or $5-$6</p>`,
		`\$x\$ in $HOME and $PATH`:                 `<p>$x$ in $HOME and $PATH</p>`,
		"$a `$b$` c":                               `<p>$a <code>$b$</code> c</p>`,
		"```\n$$\nx\n$$\n```":                      "<pre><code>$$\nx\n$$\n</code></pre>",
		`\[1\] is cited, as is \[2\]`:              `<p>[1] is cited, as is [2]</p>`,
		"$$\n- never closed\n\n$":                  "<p>$$</p>\n<ul>\n<li>never closed</li>\n</ul>\n<p>$</p>",
		`$\newcommand{\R}{\mathbb{R}}$ in $\R^2$`:  `<p> in ⟨\R^2⟩</p>`,
		`$\nosuch<b>$`:                             `<p><span class="bad-formula"><code>\nosuch&lt;b&gt;</code> (not typeset: Undefined control sequence \nosuch)</span></p>`,
	} {
		if got := outline(text); got != want {
			t.Errorf("%q gives\n%s\nand not\n%s", text, got, want)
		}
	}
}

// The glyphs are named by their code points in Unicode.
func TestFormulasHaveTheirGlyphs(t *testing.T) {
	const x, y, n = "1D465", "1D466", "1D45B"
	for tex, want := range map[string][]string{
		`\lambda \le x`:                          {"1D706", "2264", x},
		`\texttt{a\_b}`:                          {"1D68A", "5F", "1D68B"},
		`\text{5\% $x$}`:                         {"35", "25", "20", x},
		"x % not \\bar\ny":                       {x, y},
		`x\dots y`:                               {x, "2026", y},
		`\def\pair#1#2{#2,#1}\pair x{y}`:         {y, "2C", x},
		`\newcommand\both[1]{#1 x}\pi\both\pi n`: {"1D70B", "1D70B", x, n},
		`\DeclareMathOperator{\fl}{fl}\fl x`:     {"66", "6C", x},
	} {
		var got []string
		for _, match := range glyph.FindAllStringSubmatch(render("$"+tex+"$"), -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the glyphs %v, not %v", tex, got, want)
		}
	}
}

func TestBarsInAFormulaDoNotCutATable(t *testing.T) {
	got := strings.ReplaceAll(outline("| a | b | c |\n|-|-|-|\n| $5 | $|x|$ | $6 |"), "\n", "")
	if !strings.Contains(got, "<td>$5</td><td>⟨|x|⟩</td><td>$6</td>") {
		t.Error(got)
	}
}

func TestFormulasWithinHTML(t *testing.T) {
	got := markdown.WithHTML().Parse(`<div title="$a$">$x &lt; y$ <code>$b$</code></div>`).HTML()
	if want := `<div title="$a$">x &lt; y <code>$b$</code></div>`; picture.ReplaceAllString(got, "$2") != want {
		t.Errorf("%.500s", got)
	}
}

func TestAReferenceGivesItsTagOrSaysWhyNot(t *testing.T) {
	got := render(`$$x \tag{7}\label{q}$$ $\eqref{q}$ $\ref{none}$`)
	if strings.Count(got, `data-c="37"`) != 2 || !strings.Contains(got, `not typeset: no earlier formula has \tag{…}\label{none}`) {
		t.Errorf("%s", glyph.FindAllString(got, -1))
	}
}

func TestScriptsStandWhereTeXPutsThem(t *testing.T) {
	for tex, layout := range map[string]string{
		`\bar{x}_i`: "msub", `\bar x_i^2`: "msubsup", `\overline{xy}^2`: "msup", `\hat{x}_n`: "msub", `\underbrace{x+y}_{n}`: "munder", `\sum_i^n`: "munderover", `a=b \\ c=d`: "mtable",
	} {
		if got := render("$$" + tex + "$$"); !strings.Contains(got, `"math"><g data-mml-node="`+layout+`"`) {
			t.Errorf("%s is no %s: %.400s", tex, layout, got)
		}
	}
}

func TestACommandThatDoublesItselfIsRefused(t *testing.T) {
	got := render(`$\def\a{xx}` + strings.Repeat(`\def\a{\a\a}`, 60) + `\a$`)
	if !strings.Contains(got, "longer than the limit of 16 KiB") {
		t.Errorf("%.300s", got)
	}
}

// Whatever is typed, the page gets well-formed markup with no script in it.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		`$\color{x"><script>}{y}$`, `$\text{<script>&}$`, "$$\n\\frac{a}{\n$$", "|a|\n|-|\n|$x$|", `\(\def\a#1{#1}\a\)`, "-\t$$\n\tx\n\t$$", `$\mmlToken{mi}[onclick="a"]{x}$`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		markdown.WithHTML().Parse(text).HTML()
		markup := render(text)
		decoder := xml.NewDecoder(strings.NewReader(strings.Map(printable, markup)))
		decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
		for {
			token, err := decoder.Token()
			if err == io.EOF {
				return
			}
			element, _ := token.(xml.StartElement)
			isHandler := func(a xml.Attr) bool { return strings.HasPrefix(a.Name.Local, "on") }
			if err != nil || element.Name.Local == "script" || slices.ContainsFunc(element.Attr, isHandler) {
				t.Fatalf("%v in %s", err, markup)
			}
		}
	})
}

// printable replaces what HTML allows and XML does not.
func printable(r rune) rune {
	if r < ' ' || r > '~' {
		return ' '
	}
	return r
}
