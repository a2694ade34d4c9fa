package data

import "slices"

// Digest is a checksum or a hash of up to 256 bits. The zero value is "none",
// which differs from the digest 0. Compare digests with ==.
type Digest struct {
	words [4]uint64
	set   bool
}

// NewDigest returns the digest v.
func NewDigest(v uint64) (d Digest) {
	d.words[0], d.set = v, true
	return d
}

// WideDigest returns the digest with the given words, the lowest first.
func WideDigest(words [4]uint64) Digest { return Digest{words, true} }

// IsSet reports whether there is a digest.
func (d Digest) IsSet() bool { return d.set }

// Uint64 returns the digest's low 64 bits, or 0 if there is none.
func (d Digest) Uint64() uint64 { return d.words[0] }

// Words returns all of the digest's bits, the lowest word first.
func (d Digest) Words() [4]uint64 { return d.words }

// String returns 16 upper-case hexadecimal digits for each word up to the
// highest that is not 0, or "none".
func (d Digest) String() string {
	text, _ := d.AppendText(nil) // it cannot fail
	return string(text)
}

// AppendText appends the digest's String to text. It implements [encoding.TextAppender].
func (d Digest) AppendText(text []byte) ([]byte, error) {
	if !d.set {
		return append(text, "none"...), nil
	}
	highest := len(d.words) - 1
	for highest > 0 && d.words[highest] == 0 {
		highest--
	}
	for _, word := range slices.Backward(d.words[:highest+1]) {
		for shift := 60; shift >= 0; shift -= 4 {
			text = append(text, "0123456789ABCDEF"[word>>shift&0xF])
		}
	}
	return text, nil
}

// MarshalJSON writes the digest's String, or null if there is none.
func (d Digest) MarshalJSON() ([]byte, error) {
	if !d.set {
		return []byte("null"), nil
	}
	return []byte(`"` + d.String() + `"`), nil
}
