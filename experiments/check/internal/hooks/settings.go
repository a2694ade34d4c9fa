package hooks

// A check replaces this file with one that describes the user's program.

var (
	ownPackages = []string{"main"}
	epoch       = int64(1_700_000_000) // when the virtual clock starts, in Unix seconds
)
