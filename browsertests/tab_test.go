//go:build linux

package browsertests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
)

// Tab is a page in a browser that runs until the test ends.
type Tab struct {
	*session
	id string
}

// Open starts a browser, or skips the test.
func Open(t *testing.T, b browser, s scheme) Tab {
	tab := Tab{session: connect(t, b, s)}
	tab.id = call[struct{ Context string }](tab.session, "browsingContext.create", object{"type": "tab"}).Context
	tab.Resize(1300, 1000)
	return tab
}

func (tab Tab) do(method string, params object) {
	tab.Helper()
	params["context"] = tab.id
	call[object](tab.session, method, params)
}

// Visit loads an address or an absolute path.
func (tab Tab) Visit(address string) {
	if filepath.IsAbs(address) {
		address = "file://" + address
	}
	tab.do("browsingContext.navigate", object{"url": address, "wait": "complete"})
}

func (tab Tab) Resize(width, height int) {
	tab.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

// Run runs some JavaScript, and waits for it if it gives a promise. The result is its value, if that is a string.
func (tab Tab) Run(script string) string {
	tab.Helper()
	got := call[struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Text string }
	}](tab.session, "script.evaluate", object{
		"expression": script, "target": object{"context": tab.id}, "awaitPromise": true, "serializationOptions": object{"maxObjectDepth": 0},
	})
	if got.ExceptionDetails != nil {
		tab.Fatalf("%.600s: %s", script, got.ExceptionDetails.Text)
	}
	var text string
	json.Unmarshal(got.Result.Value, &text) // any other value is not wanted
	return text
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](tab Tab, expression string) (value T) {
	tab.Helper()
	text := tab.Run("(async () => JSON.stringify(await (" + expression + ") ?? null))()")
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		tab.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Until waits for a condition in JavaScript.
func (tab Tab) Until(condition string) {
	tab.Helper()
	const pause = "await new Promise(done => setTimeout(done, 50))" // which leaves the page time for its own work
	testenv.Until(tab.T, condition, func() bool { return Eval[bool](tab, "!!("+condition+") || ("+pause+", false)") })
}

// The keys, as WebDriver numbers them.
const (
	tabKey, enter, control, escape = "\uE004", "\uE006", "\uE009", "\uE00C"
	end, home                      = "\uE010", "\uE011"
	left, up, right, down          = "\uE012", "\uE013", "\uE014", "\uE015"
)

// Press presses keys one after another. Those of one string are held together.
func (tab Tab) Press(chords ...string) {
	var actions []object
	for _, chord := range chords {
		for _, kind := range []string{"keyDown", "keyUp"} {
			for _, key := range chord {
				actions = append(actions, object{"type": kind, "value": string(key)})
			}
		}
	}
	tab.do("input.performActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}

// place is a point of the window.
type place [2]float64

// PlaceIn brings an element into view, and returns a point of it, given as shares of its width and height.
func (tab Tab) PlaceIn(element string, across, down float64) place {
	const format = `(async element => {
		element.scrollIntoView({block: "center"});
		await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))); // for the scroll event, which hides a chart's tip
		const box = element.getBoundingClientRect();
		return [box.x + box.width * %v, box.y + box.height * %v] })(%s)`
	return Eval[place](tab, fmt.Sprintf(format, across, down, element))
}

func (tab Tab) PointAt(p place, more ...object) {
	actions := append([]object{{"type": "pointerMove", "x": int(p[0]), "y": int(p[1])}}, more...)
	tab.do("input.performActions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": actions}}})
}

func (tab Tab) Click(p place) {
	tab.PointAt(p, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// Tip returns the values that a chart shows.
func (tab Tab) Tip() string {
	return tab.Run(`document.querySelector(".ulplab-tip")?.textContent ?? ""`)
}

// Screenshot also writes the picture to where go test -artifacts keeps it.
func (tab Tab) Screenshot(name string) image.Image {
	data := call[struct{ Data []byte }](tab.session, "browsingContext.captureScreenshot", object{"context": tab.id}).Data
	tab.keep(name+".png", data)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		tab.Fatal(err)
	}
	return picture
}

// PrintedText returns the text that is within the margins of the page on A4.
func (tab Tab) PrintedText(name string) string {
	a4 := object{"width": 21.0, "height": 29.7} // cm
	pdf := call[struct{ Data []byte }](tab.session, "browsingContext.print", object{"context": tab.id, "page": a4, "shrinkToFit": false}).Data
	text, err := exec.Command(testenv.Program(tab.T, "pdftotext"), "-raw", "-x", "0", "-y", "0", "-W", "570", "-H", "842", tab.keep(name+".pdf", pdf), "-").Output()
	if err != nil {
		tab.Fatal(err)
	}
	return string(text)
}

func (tab Tab) keep(name string, content []byte) (path string) {
	path = filepath.Join(tab.ArtifactDir(), strings.ReplaceAll(name, "/", "-"))
	if err := os.WriteFile(path, content, 0o666); err != nil {
		tab.Fatal(err)
	}
	return path
}

// Watch starts to collect what pages request or are refused, and their errors.
func (tab Tab) Watch() (faults func() []string) {
	call[object](tab.session, "session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}, "contexts": []string{tab.id}})
	const report = `() => addEventListener("securitypolicyviolation", event => console.error("refused: " + event.blockedURI))`
	call[object](tab.session, "script.addPreloadScript", object{"functionDeclaration": report})
	return func() (found []string) {
		tab.Run("0") // for the events that are on their way
		for _, event := range tab.events {
			var e struct {
				Text       string
				Navigation *string
				Request    struct{ URL string }
			}
			json.Unmarshal(event.Params, &e) // it was read as JSON
			switch {
			case e.Text != "":
				found = append(found, e.Text)
			case e.Navigation == nil && !strings.HasPrefix(e.Request.URL, "data:"):
				found = append(found, "a request for "+e.Request.URL)
			}
		}
		return found
	}
}

// Inaccessible returns what axe finds wrong with the page, by all its rules.
func (tab Tab) Inaccessible() []string {
	axe, err := os.ReadFile(filepath.Join(testenv.Root(tab.T), "browsertests/node_modules/axe-core/axe.min.js"))
	if err != nil {
		testenv.Missing(tab.T, "axe is not installed; run npm ci in browsertests")
	}
	tab.Run(string(axe) + "\n;0")
	return Eval[[]string](tab, `axe.run({preload: false}).then(result => result.violations.map(v => v.help + ": " + v.nodes[0].html.slice(0, 200)))`)
}
