package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAbandonedFoldersAreRemoved(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("TMP", os.Getenv("TMPDIR"))
	create := func() *Dir {
		d, err := New()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { d.Remove() })
		return d
	}
	inUse, abandoned, elsewhere := create(), create(), create()
	abandoned.lock.Unlock() // as the system does for a process that is killed
	elsewhere.lock.Unlock()
	if err := os.WriteFile(filepath.Join(elsewhere.Path, hostName), []byte("another machine"), 0o600); err != nil {
		t.Fatal(err)
	}
	removeAbandoned()
	for d, stays := range map[*Dir]bool{inUse: true, abandoned: false, elsewhere: true} {
		if _, err := os.Stat(d.Path); (err == nil) != stays {
			t.Errorf("%s should stay: %t, but %v", d.Path, stays, err)
		}
	}
}
