package logs

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// role is what a name stands for.
type role uint8

const (
	plain role = iota
	tickRole
	checksumRole
	entityRole
	incidental // says nothing about the simulation's state
)

// meaning is a role, and how sure it is: of two names with one role, the one of
// higher rank is taken.
type meaning struct {
	role   role
	rank   int
	nature nature // of an incidental name
}

// Below weakRank a name takes its role only where nothing speaks against it.
// From givenRank on, the user named it.
const (
	weakRank  = 10
	givenRank = 1000
)

// vocabulary gives the usual names, by falling rank. After | they are weak.
var vocabulary = func() map[string]meaning {
	words := map[string]meaning{}
	for r, list := range map[role]string{
		tickRole: `tick simtick gametick timestep simstep step turn simframe gameframe frame framecount framenum tickcount
			iteration iter cycle generation | ticks steps frames nstep istep gen round epoch t f time`,
		checksumRole: `checksum statehash hash crc crc32 crc32c crc64 digest cksum chksum csum chk md5 sha1 sha256 sha
			xxh3 xxh64 xxh32 xxhash fnv fnv1a fnv32 fnv64 adler32 fletcher16 fletcher32 blake3 murmur3 fingerprint hashcode
			hash32 hash64 hash128 checksum32 checksum64 | cs sync check sum sig signature state h`,
		entityRole: `entity eid ent body rigidbody atom particle actor unit object obj agent ball boid
			| id uid guid tag player node name idx index i peer client rank`,
		incidental: `timestamp ts date datetime wall walltime wallclock clock realtime elapsed took duration uptime cpu fps tps
			ms us ns msec millis ping rtt latency level lvl severity logger msg message thread tid pid host hostname
			machine platform file filename line caller source session run
			dur eta cpuleft timeremaining mem rss kb mb addr address ptr pointer`,
	} {
		rank := 100
		for word := range strings.FieldsSeq(list) {
			if rank--; word == "|" {
				rank = weakRank
			} else {
				words[word] = meaning{r, max(rank, 1), natures[word]}
			}
		}
	}
	return words
}()

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	// counting may follow a name, as in frame_number.
	counting = wordSet("number num no nr index idx id count counter value val hex")
	// elsewhere marks a tick as not the present one.
	elsewhere = wordSet(`confirmed last previous prev remote render rendered ack acked max min target next start end
		expected received recv other their per every oldest newest latest total spawn spawned birth created parent`)
	// foreign marks a checksum as another run's, or another tick's.
	foreign = wordSet("remote expected received recv other their previous prev parent commit git build asset")
	// filler may stand before a name without making it another one.
	filler = wordSet(`has have had with is was are the a an of for at in on and new got my our local current cur final
		state world game sim simulation sync full info debug trace warn warning display verbose log save load rollback resim`)
	// alone are too short or common to be the last word of a longer name.
	alone = wordSet("t f h i cs sum check state sig sync time name tag index idx id rank gen round ticks steps frames source line run level file us")
)

// splitName returns the words of a name such as stateHash or "Frame #", in lower case.
func splitName(name string) (parts []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			parts, word = append(parts, string(word)), word[:0]
		}
	}
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			end()
			continue
		}
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			end()
		}
		word = append(word, unicode.ToLower(r))
	}
	end()
	return parts
}

// meaningOf returns what a column, key or label stands for.
func (o *settings) meaningOf(name string) meaning {
	lower := strings.ToLower(name)
	for r, given := range [...][]string{tickRole: o.Tick, checksumRole: o.Checksum, entityRole: o.Entity} {
		i := slices.IndexFunc(given, func(g string) bool { return g == lower || joinWords(g) == lower })
		if i >= 0 {
			return meaning{role: role(r), rank: 2*givenRank - i}
		}
	}
	if anyCovers(o.Values, lower) {
		return meaning{rank: givenRank}
	}
	if strings.HasSuffix(lower, "/day)") { // the speed of an MD code
		return vocabulary["fps"]
	}
	if before, _, ok := strings.Cut(name, "("); ok && before != "" { // a unit, or "(hex)"
		name = before
	}
	parts := splitName(name)
	if m, ok := vocabulary[strings.Join(parts, "")]; ok {
		return m
	}
	if isTimingName(parts) {
		return vocabulary["elapsed"]
	}
	counted := len(parts) > 1 && counting[parts[len(parts)-1]]
	if counted {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return meaning{}
	}
	last := parts[len(parts)-1]
	m, known := vocabulary[last]
	if first := vocabulary[parts[0]]; first.role == checksumRole && first.rank >= weakRank && m.role != tickRole {
		m, known, last = first, true, parts[0] // hash_physics
	}
	for _, suffix := range []string{"checksum", "hash", "tick", "frame", "id"} {
		if stem, ok := strings.CutSuffix(last, suffix); !known && ok && len(stem) > 2 {
			if m, known = vocabulary[suffix], true; suffix == "id" {
				m, counted = vocabulary[stem], true // entityid
			}
		}
	}
	switch {
	case len(parts) > 1 && alone[last]:
		return meaning{}
	case slices.ContainsFunc(parts, func(p string) bool { return foreign[p] }) && m.role == checksumRole:
		return foreignChecksum
	case slices.ContainsFunc(parts, func(p string) bool { return elsewhere[p] }) && m.role == tickRole:
		return meaning{role: tickRole, rank: 1}
	case m.role == entityRole && counted && !slices.ContainsFunc(parts, func(p string) bool { return elsewhere[p] }) && !strings.HasSuffix(lower, "count"):
		m.rank = max(m.rank, weakRank)
	case m.role == entityRole:
		return meaning{}
	case m.rank > weakRank:
		m.rank = max(m.rank-30, weakRank)
	}
	return m
}

// fieldName returns the name under which a value is compared, and whether the
// name says that it is given as bits.
func fieldName(name string) (field string, isBits bool) {
	field = strings.ToLower(strings.ToValidUTF8(strings.TrimSpace(name), "?"))
	for _, suffix := range []string{"_bits", ".bits", " bits", "bits"} {
		if stem, ok := strings.CutSuffix(field, suffix); ok && stem != "" && (suffix != "bits" || len(stem) < 3 || strings.HasSuffix(name, "Bits")) {
			return stem, true
		}
	}
	return field, false
}

// component names part i of a vector of n.
func component(i, n int) string {
	if n <= 4 {
		return "xyzw"[i : i+1]
	}
	return strconv.Itoa(i)
}

// foreignChecksum is the meaning of another run's checksum, or another tick's.
var foreignChecksum = meaning{role: incidental, rank: weakRank}

var timedWork = wordSet(`frame data cpu gpu wall real render execution exec clock elapsed compute iter batch step tick
	update draw loop solve load wait run`)

// isTimingName reports whether a name is how long the machine took, as data_time is.
func isTimingName(parts []string) bool {
	n := len(parts)
	return n >= 2 && parts[n-1] == "time" && timedWork[parts[n-2]]
}

// joinWords returns a label of several words as the console reader sees it.
func joinWords(label string) string { return strings.ReplaceAll(label, " ", "_") }
