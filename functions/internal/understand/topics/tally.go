package topics

import "sync"

// place is where in a page a term was read.
type place uint8

const (
	inText place = iota
	inHeading
	inTitle
)

type kind uint8

const (
	word   kind = iota
	stop        // no topic, and no part of one
	link        // a stop word that may join two words, as in "base de données"
	phrase      // two words
	gram        // Han characters that may or may not be a word
)

// term is a word or phrase, and how it was used.
type term struct {
	hash     uint64
	from, to int32 // of tally.lower
	// uses counts it by place, and capitals where it had one within a sentence.
	uses     [3]uint16
	capitals uint16
	// before and after are the characters beside a gram, or varied once there has been more than one.
	before, after rune
	kind          kind
}

const (
	slotBits = 12
	maxTerms = 3 << slotBits / 4
)

// tally counts terms in a hash table of its own, which allocates nothing and is cleared at once.
type tally struct {
	lang   string
	list   *stopList
	lower  []byte // what was read, in lower case
	terms  []term
	slots  [1 << slotBits]uint16 // of terms, where 0 is none
	ranked []candidate
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

func (t *tally) reset(lang string) {
	t.lang, t.list = lang, stopListOf(lang)
	t.lower, t.terms = t.lower[:0], append(t.terms[:0], term{kind: stop})
	clear(t.slots[:])
}

// slot returns where the term with this hash is, or would be.
func (t *tally) slot(hash uint64) *uint16 {
	for i := hash * 0x9E3779B97F4A7C15 >> (64 - slotBits); ; i++ {
		if slot := &t.slots[i%(1<<slotBits)]; *slot == 0 || t.terms[*slot].hash == hash {
			return slot
		}
	}
}

// count notes a use of lower[from:to]. The term is valid until the next call. Once the table is
// full, new terms are stop words.
func (t *tally) count(hash uint64, from, to int, k kind, at place) (_ *term, isNew bool) {
	slot := t.slot(hash)
	if isNew = *slot == 0 && len(t.terms) < maxTerms; isNew {
		*slot = uint16(len(t.terms))
		t.terms = append(t.terms, term{hash: hash, from: int32(from), to: int32(to), kind: k})
	}
	found := &t.terms[*slot]
	found.uses[at]++
	return found, isNew
}

func (t *tally) spelling(of *term) []byte { return t.lower[of.from:of.to] }

// The hash is FNV-1a, which can be taken a byte at a time.
const hashStart uint64 = 14695981039346656037

func hashByte(hash uint64, c byte) uint64 { return (hash ^ uint64(c)) * 1099511628211 }

func hashOf[S string | []byte](s S) uint64 {
	hash := hashStart
	for i := range len(s) {
		hash = hashByte(hash, s[i])
	}
	return hash
}
