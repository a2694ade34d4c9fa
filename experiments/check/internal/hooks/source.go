package hooks

import (
	"embed"
	"fmt"
	"strings"
	"time"
)

//go:embed *.go
var source embed.FS

// Source returns the files that are linked into a user's program, by name. own lists the packages
// of the user's module, and start is where the virtual clock starts.
func Source(own []string, start time.Time) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := source.ReadDir(".") // embedded files can be read
	for _, e := range entries {
		if e.Name() != "source.go" && !strings.HasSuffix(e.Name(), "_test.go") {
			files[e.Name()], _ = source.ReadFile(e.Name())
		}
	}
	files["settings.go"] = fmt.Appendf(nil, "package hooks\nvar ownPackages = %#v\nvar epoch int64 = %d\n", own, start.Unix())
	return files
}
