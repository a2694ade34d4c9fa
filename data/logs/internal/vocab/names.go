// Package vocab says what a name stands for: a tick, a checksum, an entity or something incidental.
// It also holds the user's settings, which overrule it.
package vocab

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Role is what a name stands for.
type Role uint8

const (
	Plain Role = iota
	TickRole
	ChecksumRole
	EntityRole
	Incidental // says nothing about the simulation's state
)

// Meaning is a role, and how sure it is: of two names with one role, the one of
// higher rank is taken.
type Meaning struct {
	Role   Role
	Rank   int
	Nature Nature // of an incidental name
}

// Below WeakRank a name takes its role only where nothing speaks against it.
// From GivenRank on, the user named it.
const (
	WeakRank  = 10
	GivenRank = 1000
)

// Vocabulary gives the usual names, by falling rank. After | they are weak.
var Vocabulary = func() map[string]Meaning {
	words := map[string]Meaning{}
	for r, list := range map[Role]string{
		TickRole: `tick simtick gametick timestep simstep step turn simframe gameframe frame framecount framenum tickcount
			iteration iter cycle generation | ticks steps frames nstep istep gen round epoch t f time`,
		ChecksumRole: `checksum statehash hash crc crc32 crc32c crc64 digest cksum chksum csum chk md5 sha1 sha256 sha
			xxh3 xxh64 xxh32 xxhash fnv fnv1a fnv32 fnv64 adler32 fletcher16 fletcher32 blake3 murmur3 fingerprint hashcode
			hash32 hash64 hash128 checksum32 checksum64 | cs sync check sum sig signature state h`,
		EntityRole: `entity eid ent body rigidbody atom particle actor unit object obj agent ball boid
			| id uid guid tag player node name idx index i peer client rank`,
		Incidental: `timestamp ts date datetime wall walltime wallclock clock realtime elapsed took duration uptime cpu fps tps
			ms us ns msec millis ping rtt latency level lvl severity logger msg message thread tid pid host hostname
			machine platform file filename line caller source session run
			goroutine traceid spanid requestid dur eta cpuleft timeremaining mem rss kb mb addr address ptr pointer runtime mfu tflops throughput`,
	} {
		rank := 100
		for word := range strings.FieldsSeq(list) {
			rank--
			if word == "|" {
				rank = WeakRank
			} else {
				words[word] = Meaning{r, max(rank, 1), natures[word]}
			}
		}
	}
	return words
}()

// WordSet returns the words of a list that spaces separate.
func WordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	// Counting may follow a name, as in frame_number.
	Counting = WordSet("number num no nr index idx id count counter value val hex")
	// Elsewhere marks a tick as not the present one.
	Elsewhere = WordSet(`confirmed last previous prev remote render rendered ack acked max min target next start end
		expected received recv other their per every oldest newest latest total spawn spawned birth created parent`)
	// Foreign marks a checksum as another run's, or another tick's.
	Foreign = WordSet("remote expected received recv other their previous prev parent commit git build asset")
	// Filler may stand before a name without making it another one.
	Filler = WordSet(`has have had with is was are the a an of for at in on and new got my our local current cur final
		state world game sim simulation sync full info debug trace warn warning display verbose log save load rollback resim`)
	// alone are too short or common to be the last word of a longer name.
	alone = WordSet("t f h i cs sum check state sig sync time name tag index idx id rank gen round ticks steps frames source line run level file us")
)

// SplitName returns the words of a name such as stateHash or "Frame #", in lower case.
func SplitName(name string) (parts []string) {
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

// MeaningOf returns what a column, key or label stands for.
func (o *Settings) MeaningOf(name string) Meaning {
	lower := strings.ToLower(name)
	for r, given := range [...][]string{TickRole: o.Tick, ChecksumRole: o.Checksum, EntityRole: o.Entity} {
		i := slices.IndexFunc(given, func(g string) bool { return g == lower || JoinWords(g) == lower })
		if i >= 0 {
			return Meaning{Role: Role(r), Rank: 2*GivenRank - i}
		}
	}
	if AnyCovers(o.Values, lower) {
		return Meaning{Rank: GivenRank}
	}
	if strings.HasSuffix(lower, "/day)") { // the speed of an MD code
		return Vocabulary["fps"]
	}
	if IsRateName(lower) {
		return Vocabulary["fps"]
	}
	if strings.HasSuffix(lower, "time (ms)") || strings.HasSuffix(lower, "time(ms)") {
		return Vocabulary["clock"]
	}
	if before, _, ok := strings.Cut(name, "("); ok && before != "" { // a unit, or "(hex)"
		name = before
	}
	parts := SplitName(name)
	if m, ok := Vocabulary[strings.Join(parts, "")]; ok {
		return m
	}
	if isTimingName(parts) {
		return Vocabulary["elapsed"]
	}
	counted := len(parts) > 1 && Counting[parts[len(parts)-1]]
	if counted {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return Meaning{}
	}
	last := parts[len(parts)-1]
	m, known := Vocabulary[last]
	if first := Vocabulary[parts[0]]; first.Role == ChecksumRole && first.Rank >= WeakRank && m.Role != TickRole {
		m, known, last = first, true, parts[0] // hash_physics
	}
	for _, suffix := range []string{"checksum", "hash", "tick", "frame", "id"} {
		if stem, ok := strings.CutSuffix(last, suffix); !known && ok && len(stem) > 2 {
			m, known = Vocabulary[suffix], true
			if suffix == "id" {
				m, counted = Vocabulary[stem], true // entityid
			}
		}
	}
	switch {
	case len(parts) > 1 && alone[last]:
		return Meaning{}
	case slices.ContainsFunc(parts, func(p string) bool { return Foreign[p] }) && m.Role == ChecksumRole:
		return ForeignChecksum
	case slices.ContainsFunc(parts, func(p string) bool { return Elsewhere[p] }) && m.Role == TickRole:
		return Meaning{Role: TickRole, Rank: 1}
	case m.Role == EntityRole && counted && !slices.ContainsFunc(parts, func(p string) bool { return Elsewhere[p] }) && !strings.HasSuffix(lower, "count"):
		m.Rank = max(m.Rank, WeakRank)
	case m.Role == EntityRole:
		return Meaning{}
	case m.Rank > WeakRank:
		m.Rank = max(m.Rank-30, WeakRank)
	}
	return m
}

// FieldName returns the name under which a value is compared, and whether the
// name says that it is given as bits.
func FieldName(name string) (field string, isBits bool) {
	field = strings.ToLower(strings.ToValidUTF8(strings.TrimSpace(name), "?"))
	for _, suffix := range []string{"_bits", ".bits", " bits", "bits"} {
		if stem, ok := strings.CutSuffix(field, suffix); ok && stem != "" && (suffix != "bits" || len(stem) < 3 || strings.HasSuffix(name, "Bits")) {
			return stem, true
		}
	}
	return field, false
}

// Component names part i of a vector of n.
func Component(i, n int) string {
	if n <= 4 {
		return "xyzw"[i : i+1]
	}
	return strconv.Itoa(i)
}

// ForeignChecksum is the meaning of another run's checksum, or another tick's.
var ForeignChecksum = Meaning{Role: Incidental, Rank: WeakRank}

// IsRateName reports whether a name is how much work the machine did in a second, as samples_per_sec and tok/s are.
func IsRateName(lower string) bool {
	for _, per := range []string{"_per_sec", "_per_second", "_per_s", "/s", "/sec"} {
		work, isRate := strings.CutSuffix(lower, per)
		if isRate && countedWork[work[strings.LastIndexAny(work, "_/ ")+1:]] {
			return true
		}
	}
	return false
}

// IsRandomName reports whether a name is that of a generator's state or output.
func IsRandomName(name string) bool {
	return slices.ContainsFunc(SplitName(name), func(part string) bool { return randomNames[part] })
}

var randomNames = WordSet("rng prng seed random rand")

var countedWork = WordSet("samples tokens tok steps iterations iters iter it img step frames ticks images batches examples")

var timedWork = WordSet(`frame data cpu gpu wall real render execution exec clock elapsed compute iter batch step tick
	update draw loop solve load wait run`)

// isTimingName reports whether a name is how long the machine took, as data_time is.
func isTimingName(parts []string) bool {
	n := len(parts)
	return n >= 2 && parts[n-1] == "time" && timedWork[parts[n-2]]
}

// JoinWords returns a label of several words as the console reader sees it.
func JoinWords(label string) string { return strings.ReplaceAll(label, " ", "_") }

// IsTrainerTiming reports whether a name is one under which the Trainer of
// Hugging Face says how fast the machine was, such as eval_runtime.
func IsTrainerTiming(name string) bool {
	for _, suffix := range []string{"_runtime", "_samples_per_second", "_steps_per_second", "_tokens_per_second"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// Meanings returns what each of some names stands for.
func (o *Settings) Meanings(names []string) []Meaning {
	list := make([]Meaning, len(names))
	for i, name := range names {
		list[i] = o.MeaningOf(name)
	}
	return list
}

// Best returns the position of the name of highest rank in a role, or -1.
func Best(meanings []Meaning, r Role) int {
	at := -1
	for i, m := range meanings {
		if m.Role == r && (at < 0 || m.Rank > meanings[at].Rank) {
			at = i
		}
	}
	return at
}
