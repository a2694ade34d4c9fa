package codehash

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Running identifies the user's own code in this program. A notebook's cell is built anew
// each time that it is run, and never to the same bytes, so it goes by its source. Any
// other program goes by its bytes.
func Running() (string, error) {
	source, isCell := cellSource()
	modules, arePinned := pinnedModules()
	if !isCell || !arePinned {
		return Executable()
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q\n", modules, os.Args[1:])
	err := writeCell(hash, source)
	return fmt.Sprintf("%.8x", hash.Sum(nil)), err
}

// cellSource returns the main.go that either kernel leaves beside a cell's program, if that is all of its code.
func cellSource() (source []byte, ok bool) {
	self, err := os.Executable()
	if err != nil || os.Getenv("GONB_PIPE") == "" {
		return nil, false
	}
	entries, _ := os.ReadDir(filepath.Dir(self)) // then there is no main.go either
	hasOthers := slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return e.Name() != "main.go" && slices.Contains([]string{".go", ".s", ".c"}, filepath.Ext(e.Name()))
	})
	source, err = os.ReadFile(filepath.Join(filepath.Dir(self), "main.go"))
	takesInFiles := bytes.Contains(source, []byte("//go:embed")) || bytes.Contains(source, []byte(`import "C"`))
	return source, err == nil && !hasOthers && !takesInFiles
}

// pinnedModules lists the program's other modules. It returns false if one is a working
// copy, whose version says nothing about its code.
func pinnedModules() (modules []string, ok bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil, false
	}
	for _, m := range info.Deps {
		if m.Path+"/" == module {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Sum == "" {
			return nil, false
		}
		modules = append(modules, m.Path+"@"+m.Version)
	}
	return modules, true
}

// writeCell writes the code that can decide a sweep's jobs: the body of main up to its last
// sweep, and the declarations that it can reach. So another cell's function, a longer list
// of values, or a change to what is done with the results, runs nothing again.
func writeCell(w io.Writer, source []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), "main.go", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	var kept []string
	for _, d := range reachable(declarations(file)) {
		var tokens bytes.Buffer
		for _, node := range d.nodes {
			writeTokens(&tokens, withoutAxes(node, source, file))
		}
		kept = append(kept, tokens.String())
	}
	slices.Sort(kept) // the kernels order declarations by name, or by the time of their cell
	_, err = fmt.Fprintf(w, "%q", kept)
	return err
}
