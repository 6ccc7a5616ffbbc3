// Package fingerprint tells whether a page has changed, and whether it repeats another.
// Fingerprints are stored, so a page must get the same one from every release.
package fingerprint

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
)

// MaxDistance is the most bits, of 64, in which the SimHashes of near-duplicates differ.
const MaxDistance = 3

// Page is what a fingerprint is taken of.
type Page struct {
	Title, Text string
	// Fields holds the selected values. Pages that differ in it or in Title are never duplicates.
	Fields string
	// Extra holds what else makes a change, though not a different page: a link, a document's hash.
	Extra string
}

// Print is a page's fingerprint.
type Print struct {
	// Change differs if anything does, apart from the clock times in the text.
	Change [16]byte
	// Exact differs if the title or the text does.
	Exact [16]byte
	// Guard differs if the title or the fields do.
	Guard uint64
	// Sim is the text's SimHash.
	Sim uint64
	// Thin is set if there is too little text to call the page a duplicate.
	Thin bool
}

var clock = regexp.MustCompile(`\d{1,2}:\d\d(:\d\d)?`)

// Of takes a page's fingerprint.
func Of(page Page) Print {
	p := Print{
		Change: digest(page.Title, clock.ReplaceAllString(page.Text, ""), page.Fields, page.Extra),
		Exact:  digest(page.Title, page.Text),
		Guard:  xxh3.HashString(page.Title + "\x00" + page.Fields),
	}
	var votes [64]int
	words := strings.Fields(strings.ToLower(page.Text))
	for _, word := range words {
		hash := xxh3.HashString(word)
		for bit := range votes {
			votes[bit] += int(hash>>bit&1)*2 - 1
		}
	}
	for bit, vote := range votes {
		if vote > 0 {
			p.Sim |= 1 << bit
		}
	}
	p.Thin = len(words) < 20
	return p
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

// Similarity compares two SimHashes, from 0 to 1, and reports whether they are of near-duplicates.
func Similarity(a, b uint64) (score float64, near bool) {
	distance := bits.OnesCount64(a ^ b)
	return 1 - float64(distance)/64, distance <= MaxDistance
}

func digest(parts ...string) [16]byte {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return [16]byte(sum[:16])
}
