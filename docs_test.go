package main

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/ulplab/ulplab/internal/testenv"
)

func manual(t *testing.T, root string) []string {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatal("there are no pages: ", err)
	}
	return append(pages, filepath.Join(root, "README.md"))
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#: ]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	anchorOf := func(title string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	}
	for _, page := range append(manual(t, "."), "CONTRIBUTING.md", "CHANGELOG.md") {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(string(read(t, page)), "")
		for _, m := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := filepath.Join(filepath.Dir(page), m[1]), m[2]
			if m[1] == "" {
				target = page
			}
			_, err := os.Stat(target)
			isThere := err == nil && anchor == ""
			if err == nil && anchor != "" {
				for _, h := range heading.FindAllStringSubmatch(string(read(t, target)), -1) {
					isThere = isThere || anchorOf(h[1]) == anchor
				}
			}
			if !isThere {
				t.Errorf("%s links to %s#%s", page, m[1], anchor)
			}
		}
	}
}

func TestEveryGoNameInTheManualExists(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./sim/...", "./data/...", "./analysis/...", "./experiments/...", "./kernel")
	if err != nil {
		t.Fatal(err)
	}
	scopes := map[string]*types.Scope{}
	for _, p := range loaded {
		if !strings.Contains(p.PkgPath, "/internal/") {
			scopes[p.Name] = p.Types.Scope()
		}
	}
	found := 0
	changelog := string(read(t, "CHANGELOG.md"))
	released := testenv.Released(t)
	for _, page := range append(manual(t, "."), manual(t, released)...) {
		for _, m := range regexp.MustCompile(`[^\w./]([a-z0-9]+)\.([A-Z]\w*)`).FindAllStringSubmatch(string(read(t, page)), -1) {
			scope := scopes[m[1]]
			switch {
			case scope == nil:
			case strings.HasPrefix(page, released) && strings.Contains(changelog, "`"+m[1]+"."+m[2]+"`"): // it has the step to upgrade
			case scope.Lookup(m[2]) == nil:
				t.Errorf("%s names %s.%s", page, m[1], m[2])
			default:
				found++
			}
		}
	}
	if found == 0 {
		t.Error("no name was found")
	}
}
