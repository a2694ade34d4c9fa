// Command release builds an archive for each platform, and a list of their SHA-256
// sums. Run it in the root of a checkout.
//
//	go run ./release [-out dist] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

// shipped is what goes beside the program. The manual links to the rest.
var shipped = []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "examples", "notebooks/*.ipynb", "sweeps"}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if flag.NArg() > 0 {
		targets = flag.Args()
	}
	if err := release(".", *out, targets, "CGO_ENABLED=0", "GOAMD64=v1", "GOFLAGS=-trimpath"); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(root, out string, targets []string, env ...string) error {
	scratch, err := os.MkdirTemp("", "ulplab-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	common, err := documents(root)
	err = errors.Join(err, os.MkdirAll(out, 0o777))
	if err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		name, program, pack, extension := "ulplab-"+system+"-"+arch, "ulplab", tarGz, ".tar.gz"
		if system == "windows" {
			program, pack, extension = "ulplab.exe", zipped, ".zip"
		}
		tool := goTool{root, append(slices.Clip(env), "GOOS="+system, "GOARCH="+arch)}
		if _, err := tool.run("build", "-ldflags=-s -w", "-o", filepath.Join(scratch, program), "."); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		binary, errBinary := os.ReadFile(filepath.Join(scratch, program))
		notices, errNotices := licences(tool)
		archive, err := pack(name, append([]file{{program, 0o755, binary}, {"THIRD-PARTY-LICENCES.txt", 0o644, notices}}, common...))
		if err := errors.Join(errBinary, errNotices, err); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name+extension), archive, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
		log.Print(filepath.Join(out, name+extension))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o666)
}

type goTool struct {
	dir string
	env []string
}

func (g goTool) run(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.dir, append(os.Environ(), g.env...), os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

func documents(root string) (files []file, err error) {
	tree := os.DirFS(root)
	for _, pattern := range shipped {
		paths, _ := fs.Glob(tree, pattern) // it is well-formed
		if len(paths) == 0 {
			return nil, fmt.Errorf("there is no %s here; run it in the root of a checkout", pattern)
		}
		for _, path := range paths {
			err = errors.Join(err, fs.WalkDir(tree, path, func(path string, e fs.DirEntry, err error) error {
				if err == nil && !e.IsDir() {
					files = append(files, file{name: path, mode: 0o644})
					files[len(files)-1].content, err = fs.ReadFile(tree, path)
				}
				return err
			}))
		}
	}
	return files, err
}

// licences gathers those of Go and of each module that is built in.
func licences(tool goTool) (text []byte, err error) {
	list, err := tool.run("list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}}|{{.Dir}}{{end}}{{else}}Go|{{context.GOROOT}}{{end}}`, ".")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(list))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "|")
		entries, _ := os.ReadDir(dir) // an empty line has none
		for _, e := range entries {
			if name := strings.ToUpper(e.Name()); !e.IsDir() && (strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "NOTICE") || strings.HasPrefix(name, "COPYING")) {
				content, errRead := os.ReadFile(filepath.Join(dir, e.Name()))
				text, err = fmt.Appendf(text, "==== %s: %s ====\n\n%s\n\n", module, e.Name(), content), errors.Join(err, errRead)
			}
		}
	}
	return text, err
}
