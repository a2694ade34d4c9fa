package cell

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// stage is how far a cell's program came. The program writes it to a file, so that the engine
// can tell a failure in main, which is that cell's alone, from one that every later cell would repeat.
type stage string

const (
	starting     stage = ""
	variablesSet stage = "variables"
	initsDone    stage = "inits"
)

const (
	stageVariable = "ULPLAB_STAGE"
	stageImport   = "import ulplab_os \"os\"\n"
)

func markStage(s stage) string {
	return fmt.Sprintf("//line kernel:1\nfunc init() { ulplab_os.WriteFile(ulplab_os.Getenv(%q), []byte(%q), 0o666) }\n", stageVariable, s)
}

func (e *Engine) stageFile() string { return filepath.Join(e.scratch, "stage") }

// initialiser is the frame, in a stack trace, of the variable that was being set.
var initialiser = regexp.MustCompile(`(?m)^main\.init\(\)\n\t\S*(cell\[\d+\]:\d+)`)

// survivors returns those of a failed cell's declarations that later cells can have, and the names of the others.
func (e *Engine) survivors(own []decl, stderr string) (kept []decl, dropped []string) {
	reached, _ := os.ReadFile(e.stageFile()) // it is written only after the start
	isAtFault := func(decl) bool { return false }
	failedAt := initialiser.FindStringSubmatch(stderr)
	switch {
	case stage(reached) == variablesSet:
		isAtFault = decl.isInit
	case stage(reached) == starting && failedAt != nil:
		isAtFault = func(d decl) bool { return d.covers(failedAt[1]) }
	case stage(reached) == starting:
		isAtFault = func(d decl) bool { return d.keyword == token.VAR && d.calls }
	}
	if stage(reached) != initsDone && !slices.ContainsFunc(own, isAtFault) { // the cell broke what an earlier one declared
		isAtFault = func(decl) bool { return true }
	}
	kept = slices.Clone(own)
	for {
		i := slices.IndexFunc(kept, func(d decl) bool {
			return isAtFault(d) || slices.ContainsFunc(dropped, func(key string) bool { return slices.Contains(d.uses, key[strings.Index(key, ".")+1:]) })
		})
		if i < 0 {
			return kept, dropped
		}
		if !kept[i].transient() {
			dropped = append(dropped, kept[i].liveNames()...)
		}
		kept = slices.Delete(kept, i, i+1)
	}
}
