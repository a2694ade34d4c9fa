//go:build unix

package notebooks

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ulplab/ulplab/internal/testuser"
)

func TestMain(m *testing.M) { testuser.Main(m) }

type user struct{ *testuser.User }

func newUser(t *testing.T) *user { return &user{testuser.New(t)} }

func here(name string) string {
	path, _ := filepath.Abs(name)
	return path
}

// goBlocks returns the Go code of a page of the manual.
func (u *user) goBlocks(page string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(u.Read(page), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}
