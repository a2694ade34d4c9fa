package data

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// Provenance says which build ran on what kind of machine. It holds no host
// name, user name or path, so that results can be shared.
type Provenance struct {
	Version    string   `json:"version"` // of ulplab
	Go         string   `json:"go"`
	OS         string   `json:"os"`
	Arch       string   `json:"arch"`
	CPU        string   `json:"cpu"`
	Cores      int      `json:"cores"`
	GOMAXPROCS int      `json:"gomaxprocs"`
	BuildFlags []string `json:"build_flags"`
	Workers    int      `json:"workers,omitempty"`
	CodePath   string   `json:"code_path,omitempty"`
}

const module = "github.com/ulplab/ulplab"

// settingsThatMatter can change a program's floating-point results or timing.
var settingsThatMatter = strings.Fields(`-gcflags -tags -race CGO_ENABLED GOEXPERIMENT
	GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOWASM`)

// Host describes this program and machine. Workers and CodePath are left for
// the caller, who knows them.
func Host() Provenance {
	p := Provenance{
		Version: "devel", Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		CPU:   cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown"),
		Cores: runtime.NumCPU(), GOMAXPROCS: runtime.GOMAXPROCS(0), BuildFlags: []string{},
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Replace == nil && strings.HasPrefix(m.Version, "v") {
				p.Version = m.Version
			}
		}
		for _, s := range build.Settings {
			if slices.Contains(settingsThatMatter, s.Key) {
				p.BuildFlags = append(p.BuildFlags, s.Key+"="+s.Value)
			}
		}
	}
	if godebug := os.Getenv("GODEBUG"); godebug != "" {
		p.BuildFlags = append(p.BuildFlags, "GODEBUG="+godebug)
	}
	return p
}
