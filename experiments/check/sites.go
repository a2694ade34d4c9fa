package check

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// debugFlag is a flag of the Go compiler that turns a behaviour on or off for
// each place in the source, and can list those places with a hash for each.
type debugFlag string

const (
	fmaFlag     debugFlag = "fmahash"
	convertFlag debugFlag = "converthash"
)

// listing turns the behaviour off in the user's packages, and lists its places.
func (f debugFlag) listing(p goPackage) string {
	if p.Standard {
		return ""
	}
	return "-d=" + string(f) + "=vn"
}

// listingOn is listing with the behaviour on.
func (f debugFlag) listingOn(p goPackage) string {
	return strings.Replace(f.listing(p), "=vn", "=vy", 1)
}

// only turns the behaviour on at the given sites. It follows listing, which it
// overrides in the packages that have any.
func (f debugFlag) only(sites []*site) func(goPackage) string {
	return func(p goPackage) string {
		var hashes []string
		for _, s := range sites {
			hashes = append(hashes, s.hashes[p.ImportPath]...)
		}
		if len(hashes) == 0 {
			return ""
		}
		return "-d=" + string(f) + "=qx" + strings.Join(hashes, "+x")
	}
}

// position is a line of source.
type position struct {
	file string
	line int
}

// site is a line that a debugFlag acts on.
type site struct {
	position
	columns []int
	hashes  map[string][]string // by package: inlining copies a line into others
}

var (
	// The innermost position comes last, and the line after names the flag.
	sitePattern  = regexp.MustCompile(`^(.*?)(?: \(\w+\))?(?: \[DISABLED\])? \[bisect-match 0x([0-9a-f]{16})\]$`)
	placePattern = regexp.MustCompile(`^(.*):(\d+):(\d+)$`)
	versionPart  = regexp.MustCompile(`@v[^/]*`)
)

// sites reads a listing.
func (in *investigation) sites(ctx context.Context, s *subject, f debugFlag, printed []byte) ([]*site, error) {
	packages, err := in.builder.packages(ctx, s.platform)
	found, lines := map[position]*site{}, strings.Split(string(bytes.ReplaceAll(printed, []byte("\r"), nil)), "\n")
	files, compiling := map[[2]string]string{}, ""
	for i, line := range lines {
		if path, ok := strings.CutPrefix(line, "# "); ok {
			compiling = path
		}
		m := sitePattern.FindStringSubmatch(line)
		if m == nil || i+1 == len(lines) || !strings.HasPrefix(lines[i+1], string(f)) {
			continue
		}
		for _, text := range slices.Backward(strings.Split(m[1], "; ")) {
			place := placePattern.FindStringSubmatch(text)
			if place == nil {
				continue
			}
			key := [2]string{compiling, place[1]}
			if _, known := files[key]; !known {
				files[key] = resolve(place[1], compiling, packages)
			}
			if files[key] == "" {
				continue // the standard library's, so the line that calls it stands for it
			}
			at := position{file: files[key]}
			at.line, _ = strconv.Atoi(place[2])
			column, _ := strconv.Atoi(place[3])
			found[at] = cmp.Or(found[at], &site{position: at, hashes: map[string][]string{}})
			if hash, it := m[2][4:], found[at]; !slices.Contains(it.hashes[compiling], hash) {
				it.columns, it.hashes[compiling] = append(it.columns, column), append(it.hashes[compiling], hash)
			}
			break
		}
	}
	var sites []*site
	for _, it := range found {
		sites = append(sites, it)
	}
	slices.SortFunc(sites, func(a, b *site) int { return a.compare(b.position) })
	for _, it := range sites {
		for _, hashes := range it.hashes {
			slices.Sort(hashes) // the same flags find the same build in the cache
		}
	}
	return sites, err
}

func (p position) compare(q position) int {
	return cmp.Or(strings.Compare(p.file, q.file), p.line-q.line)
}

// resolve returns the file that the compiler means, or "" for one of the standard
// library. The go command shortens paths against a folder that it does not name,
// and that may be from an earlier build, so only their ends can be trusted.
func resolve(printed, compiling string, packages []goPackage) string {
	end := "/" + versionPart.ReplaceAllString(strings.TrimPrefix(filepath.ToSlash(printed), "$GOROOT/"), "")
	for before := ""; before != end; {
		before, end = end, strings.NewReplacer("/../", "/", "/./", "/", "//", "/").Replace(end)
	}
	best, bestScore := printed, -1 // as it is, if a line directive names it
	for _, p := range packages {
		name := filepath.Base(end)
		if !slices.Contains(p.GoFiles, name) && !slices.Contains(p.CgoFiles, name) {
			continue
		}
		path := filepath.Join(p.Dir, name)
		if !strings.HasSuffix("/"+versionPart.ReplaceAllString(filepath.ToSlash(path), ""), end) && "/"+p.ImportPath+"/"+name != end {
			continue
		}
		score := 1
		if p.Standard {
			path, score = "", 0
		} else if p.ImportPath == compiling {
			score = 2
		}
		if score > bestScore {
			best, bestScore = path, score
		}
	}
	return best
}
