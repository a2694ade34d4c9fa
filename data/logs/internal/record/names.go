package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/lex"
)

// Role is what a name stands for. It decides how a value is lined up, never whether it is compared.
type Role uint8

// The roles.
const (
	Plain Role = iota
	TickRole
	ChecksumRole
	EntityRole
)

// Meaning is a role, and how sure it is: of two names with one role, the one of
// higher rank is taken.
type Meaning struct {
	Role Role
	Rank int
}

// Below WeakRank a name takes its role only where nothing speaks against it.
// From GivenRank on, the user named it.
const (
	WeakRank  = 10
	GivenRank = 1000
)

// IsSure reports whether the name has a role, and can hardly mean anything else.
func (m Meaning) IsSure(r Role) bool { return m.Role == r && m.Rank >= WeakRank }

// Qualified returns the meaning of a name that has further words, as state_hash has.
func (m Meaning) Qualified() Meaning {
	if m.Rank > WeakRank && m.Rank < GivenRank {
		m.Rank = max(m.Rank-30, WeakRank)
	}
	return m
}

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
	} {
		rank := 100
		for word := range strings.FieldsSeq(list) {
			rank--
			if word == "|" {
				rank = WeakRank
			} else {
				words[word] = Meaning{r, max(rank, 1)}
			}
		}
	}
	return words
}()

// Counting has the words that may follow a name and leave it as it is, as in frame_number.
var Counting = lex.WordSet("number num no nr index idx id count counter value val hex")

// MeaningOf returns what a column, key or label stands for.
func (o *Settings) MeaningOf(name string) Meaning {
	lower := strings.ToLower(name)
	for r, given := range [...][]string{TickRole: o.Tick, ChecksumRole: o.Checksum, EntityRole: o.Entity} {
		i := slices.IndexFunc(given, func(g string) bool { return g == lower || JoinWords(g) == lower })
		if i >= 0 {
			return Meaning{Role: Role(r), Rank: 2*GivenRank - i}
		}
	}
	if o.Values.Cover(lower) {
		return Meaning{Rank: GivenRank}
	}
	m := usualMeaning(lex.SplitName(withoutUnit(name)))
	if o.StepInName && m.Role == TickRole && !m.IsSure(TickRole) {
		return Meaning{}
	}
	return m
}

var pieceLabels = lex.WordSet("rank r proc process processor p pe cpu core thread task part piece tile block domain node worker")

// RankAsStep says how surely a word in a file's name labels the step. It is below 0 for one that labels a rank or the like.
func (o *Settings) RankAsStep(label string) int {
	switch m := o.MeaningOf(label); {
	case m.Role == TickRole:
		return m.Rank
	case pieceLabels[label] || m.Role == EntityRole && m.Rank >= GivenRank:
		return -1
	}
	return 0
}

// NamesIDs reports whether an array of integers is named as the ids of entities are.
func (o *Settings) NamesIDs(name string) bool {
	m, words := o.MeaningOf(name), lex.SplitName(name)
	return m.Role == EntityRole && m.Rank >= GivenRank || len(words) > 0 && len(words) <= 2 && idNames[words[len(words)-1]] && (len(words) == 1 || Vocabulary[words[0]].Role == EntityRole)
}

var idNames = lex.WordSet("id ids gid uid tag")

// withoutUnit returns the "Time" of "Time (ps)" or "Time[fs]".
func withoutUnit(name string) string {
	if i := strings.IndexAny(name, "(["); i > 0 {
		return name[:i]
	}
	return name
}

func usualMeaning(parts []string) Meaning {
	if m, ok := Vocabulary[strings.Join(parts, "")]; ok || len(parts) == 0 {
		return m
	}
	last := parts[len(parts)-1]
	if stem, ok := strings.CutSuffix(last, "id"); ok && len(stem) > 2 { // entityid
		parts, last = append(slices.Clone(parts[:len(parts)-1]), stem, "id"), "id"
	}
	counter := ""
	if len(parts) > 1 && Counting[last] {
		counter, parts = last, parts[:len(parts)-1]
		last = parts[len(parts)-1]
	}
	m, known := Vocabulary[last]
	for _, suffix := range []string{"checksum", "hash", "tick", "frame"} {
		if !known && len(last) > len(suffix)+2 && strings.HasSuffix(last, suffix) {
			m = Vocabulary[suffix]
		}
	}
	switch first := Vocabulary[parts[0]]; {
	case first.IsSure(ChecksumRole) && m.Role != TickRole: // hash_physics
		return first.Qualified()
	case m.Role == EntityRole && (counter == "" || counter == "count"):
		return Meaning{}
	case m.Role == EntityRole && len(parts) > 1: // target_entity_id may be another's
		return Meaning{EntityRole, 1}
	case m.Role == EntityRole:
		return Meaning{EntityRole, max(m.Rank, WeakRank)}
	case len(parts) > 1 && m.Rank < WeakRank: // such a word is too short or common to end a longer name
		return Meaning{}
	}
	return m.Qualified()
}

// FieldName returns the name under which a value is compared, and whether the
// name says that it is given as bits.
func FieldName(name string) (field string, isBits bool) {
	field = strings.ToLower(validText(strings.TrimSpace(name)))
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

// JoinWords returns a label of several words as the console reader sees it.
func JoinWords(label string) string { return strings.ReplaceAll(label, " ", "_") }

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

// Namer numbers a name that has been used before, so that no value overwrites another.
type Namer map[string]int

// Distinct returns the name, or "name #2" and so on from its second use.
func (uses Namer) Distinct(name string) string {
	lower := strings.ToLower(name)
	uses[lower]++
	if uses[lower] == 1 {
		return name
	}
	return uses.Distinct(name + " #" + strconv.Itoa(uses[lower]))
}
