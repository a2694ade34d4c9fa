package gobuild

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// DebugFlag is a flag of the Go compiler that turns a behaviour on or off for
// each place in the source, and can list those places with a hash for each.
type DebugFlag string

// The debug flags.
const (
	Fusing     DebugFlag = "fmahash"
	Converting DebugFlag = "converthash" // on, a float out of range converts to another integer
)

func (f DebugFlag) set(value string) string { return "-d=" + string(f) + "=" + value }

func (f DebugFlag) outsideStandard(p Package, value string) string {
	if p.Standard {
		return ""
	}
	return f.set(value)
}

// Off is the compiler's flag that turns the behaviour off.
func (f DebugFlag) Off() string { return f.set("qn") }

// On turns the behaviour on outside the standard library.
func (f DebugFlag) On(p Package) string { return f.outsideStandard(p, "qy") }

// ListOff turns the behaviour off outside the standard library, and lists its places.
func (f DebugFlag) ListOff(p Package) string { return f.outsideStandard(p, "vn") }

// ListOn is ListOff with the behaviour on.
func (f DebugFlag) ListOn(p Package) string { return f.outsideStandard(p, "vy") }

// Listing is the lines that a debug flag acts on in one build.
type Listing struct {
	flag   DebugFlag
	hashes map[inquiry.Position][]placeHash
	added  []placeHash // the places in code of added packages, which inlining has brought into the user's
}

// placeHash is a place in one package: inlining copies a line into others.
type placeHash struct{ pkg, hash string }

// Has reports whether the flag acts on a line.
func (l Listing) Has(at inquiry.Position) bool { return l.hashes[at] != nil }

// Sites returns the lines in order.
func (l Listing) Sites() (sites []inquiry.Site) {
	for _, at := range slices.SortedFunc(maps.Keys(l.hashes), inquiry.Position.Compare) {
		sites = append(sites, inquiry.Site{Position: at})
	}
	return sites
}

// Only turns the behaviour on at some sites. It follows ListOff, which it
// overrides in the packages that have any.
func (l Listing) Only(sites []inquiry.Site) func(Package) string {
	var places []placeHash
	for _, s := range sites {
		places = append(places, l.hashes[s.Position]...)
	}
	return l.only(places)
}

// OnlyAdded is [Listing.Only] for the code of added packages.
func (l Listing) OnlyAdded() func(Package) string { return l.only(l.added) }

func (l Listing) only(places []placeHash) func(Package) string {
	return func(p Package) string {
		var hashes []string
		for _, h := range places {
			if h.pkg == p.ImportPath {
				hashes = append(hashes, h.hash)
			}
		}
		if len(hashes) == 0 {
			return ""
		}
		slices.Sort(hashes) // the same flags find the same build in the cache
		return l.flag.set("qx" + strings.Join(slices.Compact(hashes), "+x"))
	}
}

var (
	// The innermost position comes last, and the line after names the flag.
	sitePattern  = regexp.MustCompile(`^(.*?)(?: \(\w+\))?(?: \[DISABLED\])? \[bisect-match 0x[0-9a-f]{4}([0-9a-f]{12})\]$`)
	placePattern = regexp.MustCompile(`^(.*):(\d+):\d+$`)
	versionPart  = regexp.MustCompile(`@v[^/]*`)
)

// Read reads what the compiler printed with ListOff or ListOn.
func (f DebugFlag) Read(printed []byte, packages []Package) Listing {
	type name struct{ printed, compiling string }
	l, files := Listing{flag: f, hashes: map[inquiry.Position][]placeHash{}}, map[name]string{}
	lines := strings.Split(string(bytes.ReplaceAll(printed, []byte("\r"), nil)), "\n")
	compiling := ""
	for i, line := range lines {
		path, isHeading := strings.CutPrefix(line, "# ")
		if isHeading {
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
			if strings.Contains(filepath.ToSlash(place[1]), addedFolder+"/") {
				l.added = append(l.added, placeHash{compiling, m[2]})
				break
			}
			key := name{place[1], compiling}
			file, known := files[key]
			if !known {
				file = Resolve(place[1], compiling, packages)
				files[key] = file
			}
			if file == "" {
				continue // the standard library's, so the line that calls it stands for it
			}
			at := inquiry.Position{File: file}
			at.Line, _ = strconv.Atoi(place[2])
			l.hashes[at] = append(l.hashes[at], placeHash{compiling, m[2]})
			break
		}
	}
	return l
}

// Resolve returns the file that a tool means, or "" for one of the standard library or of an added
// package. The go command shortens paths against a folder that it does not name, and that may be
// from an earlier build, so only their ends can be trusted.
func Resolve(printed, compiling string, packages []Package) string {
	end := strings.TrimPrefix(filepath.ToSlash(printed), "$GOROOT/")
	if strings.Contains(end, addedFolder+"/") {
		return ""
	}
	_, inCopy, isCopy := strings.Cut(end, copiesFolder+"/")
	if isCopy {
		end = inCopy
	}
	end = "/" + versionPart.ReplaceAllString(end, "")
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
		endsSo := strings.HasSuffix("/"+versionPart.ReplaceAllString(filepath.ToSlash(path), ""), end)
		if !endsSo && "/"+p.ImportPath+"/"+name != end {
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
