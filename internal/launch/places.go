package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/launch/mirror"
)

// places are where runs may write. The zero value is everywhere.
type places struct {
	unrecorded []string // ulplab's own and the tools' caches, whose contents decide no result
	allowed    []string // by the user
}

// devices may be written too. /proc has a process's own settings, and its open files.
var devices = []string{"/dev", "/proc"}

// writable returns nil for everywhere.
func (p places) writable() []string {
	if p.unrecorded == nil {
		return nil
	}
	return slices.Concat(devices, p.unrecorded, p.allowed)
}

func (p places) mayWrite(path string) bool {
	return p.unrecorded == nil || isInAny(devices, path) || isInAny(p.unrecorded, path) || isInAny(p.allowed, path)
}

// systemState is what a running system rewrites by itself. Beside it, disks and shared memory may hold a run's inputs.
var (
	systemState = []string{"/dev", "/proc", "/sys", "/run", "/var/cache", "/var/db", "/var/lib/sss"}
	amongState  = []string{"/dev/shm", "/run/media"}
)

// isRecorded reports whether a path outside the copy counts among a run's inputs.
func (p places) isRecorded(path string) bool {
	return !isInAny(p.unrecorded, path) && (!isInAny(systemState, path) || isInAny(amongState, path))
}

// isSpeedUp reports whether a path is in a cache that its tool does without, so that a refusal is not worth a word.
func (p places) isSpeedUp(path string) bool {
	leadsToCache := slices.ContainsFunc(p.unrecorded, func(cache string) bool { return mirror.IsWithin(path, cache) })
	return leadsToCache || isInAny(systemState, path) || strings.Contains(path, "/__pycache__") || strings.Contains(path, "/hsperfdata_")
}

func isInAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return mirror.IsWithin(folder, path) })
}

// toolCaches lists where compilers, runtimes and drivers keep what they have fetched or compiled. The whole of ~/.cache is
// not among them, since a simulation may keep results there, which one run would then take from another.
func toolCaches() (caches []string) {
	for _, variable := range strings.Fields("CCACHE_DIR SCCACHE_DIR CUDA_CACHE_PATH MPLCONFIGDIR NUMBA_CACHE_DIR PYTHONPYCACHEPREFIX UV_CACHE_DIR") {
		caches = append(caches, os.Getenv(variable))
	}
	below := func(folder, names string) {
		for name := range strings.FieldsSeq(names) {
			caches = append(caches, filepath.Join(folder, name))
		}
	}
	home, _ := os.UserHomeDir() // what is not absolute is dropped
	cache, _ := os.UserCacheDir()
	below(cache, "ccache sccache fontconfig matplotlib mesa_shader_cache mesa_shader_cache_db nvidia pocl pip uv zig ulplab")
	below(home, ".ccache .nv .cargo/registry .cargo/git .cargo/.package-cache .cargo/.package-cache-mutate .cargo/.global-cache")
	below(home, ".config/matplotlib .julia/compiled .julia/logs .m2/repository .gradle .nuget .dotnet .npm .lmod.d .triton")
	caches = slices.DeleteFunc(append(caches, goCaches()...), func(path string) bool { return !filepath.IsAbs(path) })
	for i, path := range caches {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			caches[i] = real
		}
	}
	return caches
}

// goCaches makes the go command's caches, if it is installed: a place must exist to be allowed.
func goCaches() (caches []string) {
	cmd := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOPATH", "GOTELEMETRYDIR")
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=off")
	printed, _ := cmd.Output() // without Go there are none
	lines := strings.Split(strings.ReplaceAll(string(printed), "\r", ""), "\n")
	if len(lines) < 4 {
		return nil
	}
	workspace, _, _ := strings.Cut(lines[2], string(filepath.ListSeparator))
	caches = []string{lines[0], lines[1], filepath.Join(workspace, "pkg", "sumdb")}
	for _, path := range caches {
		if filepath.IsAbs(path) {
			os.MkdirAll(path, 0o777) // go reports one that cannot be made
		}
	}
	return append(caches, lines[3])
}
