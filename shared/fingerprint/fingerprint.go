// Package fingerprint tells whether a page has changed, and whether it repeats another.
// Fingerprints are stored, so a page should get the same one from every release.
//
// Near-duplicates are found by SimHash over the counts of words, which a changed banner barely
// moves. Long texts in one language have similar counts too, so a MinHash of the runs of three
// words has to confirm each match.
package fingerprint

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	// MaxDistance is the most bits, of 64, in which the SimHashes of near-duplicates differ.
	MaxDistance = 3
	// minOverlap is the least part of their runs of words that near-duplicates share. Lower would
	// join short pages on a large template; higher would part pages over one banner.
	minOverlap = 0.8
	// minWords is the least text from which a page can be called a duplicate.
	minWords = 20
)

// Page is what a fingerprint is taken of.
type Page struct {
	Title, Text string
	// Fields holds the selected values. Pages that differ in it or in Title are never duplicates.
	Fields string
	// Extra holds what else makes a change, though not a different page: a link, a document's hash.
	Extra string
	// Headings holds those that name the page. Pages that differ in them are never duplicates.
	Headings []string
}

// Print is a page's fingerprint.
type Print struct {
	// Change differs if anything but the headings does. Same tells whether that is a change.
	Change [16]byte
	// Exact differs if the title or the text does.
	Exact [16]byte
	// Guard differs if the title, the fields or the headings do.
	Guard uint64
	Likeness
	// Thin is set if there is too little text to call the page a duplicate.
	Thin bool
}

// Likeness is the part of a Print by which two texts are compared.
type Likeness struct {
	Sim    uint64
	Sketch [64]byte
}

// Of takes a page's fingerprint.
func Of(page Page) Print {
	likeness, words := likenessOf(withoutClocks(page.Text))
	exact := digest(page.Title, page.Text)
	guarded := append([]string{page.Title, page.Fields}, page.Headings...)
	return Print{
		Change:   digest(string(exact[:]), page.Fields, page.Extra),
		Exact:    exact,
		Guard:    xxh3.HashString(strings.Join(guarded, "\x00")),
		Likeness: likeness,
		Thin:     words < minWords,
	}
}

// Bands returns four index keys, of which near-duplicates within the same place share at least one.
func (p Print) Bands(place string) (bands [MaxDistance + 1]int64) {
	for i := range bands {
		key := binary.LittleEndian.AppendUint64([]byte(place), p.Guard)
		key = binary.LittleEndian.AppendUint16(append(key, byte(i)), uint16(p.Sim>>(16*i)))
		bands[i] = int64(xxh3.Hash(key))
	}
	return bands
}

// Similarity returns the part of their SimHashes on which two texts agree, and whether they are
// near-duplicates.
func Similarity(a, b Likeness) (score float64, near bool) {
	distance := bits.OnesCount64(a.Sim ^ b.Sim)
	var used, shared float64
	for i := range a.Sketch {
		if a.Sketch[i]|b.Sketch[i] != 0 {
			used++
			if a.Sketch[i] == b.Sketch[i] {
				shared++
			}
		}
	}
	return 1 - float64(distance)/64, distance <= MaxDistance && shared >= minOverlap*used
}

func digest(parts ...string) [16]byte {
	hash := sha256.New()
	var buffer [4096]byte
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(buffer[:0], uint64(len(part))))
		for part != "" {
			n := copy(buffer[:], part)
			hash.Write(buffer[:n])
			part = part[n:]
		}
	}
	return [16]byte(hash.Sum(buffer[:0]))
}
