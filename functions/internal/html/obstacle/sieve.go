package obstacle

import "strings"

const (
	// A sieve reads pieceSize bytes at every stride, which meets a whole piece of any mark of minMark bytes.
	pieceSize, stride = 8, 3
	minMark           = pieceSize + stride - 1
	sieveBits         = 12
)

// sieve looks for many marks in one pass over a page's source.
type sieve struct {
	// taken is set for the slots of the pieces.
	taken  [1 << sieveBits]bool
	pieces []piece
}

// piece is the bytes of a mark from offset on.
type piece struct {
	head   uint64
	offset int
	mark   string
}

func slotOf(head uint64) uint64 { return head * 0x9e3779b97f4a7c15 >> (64 - sieveBits) }

// add takes a mark of at least minMark bytes.
func (s *sieve) add(mark string) {
	for offset := range stride {
		head := headOf(mark[:minMark][offset:])
		s.taken[slotOf(head)] = true
		s.pieces = append(s.pieces, piece{head, offset, mark})
	}
}

// in reports whether source holds any of the marks.
func (s *sieve) in(source string) bool {
	for i := 0; i+pieceSize <= len(source); i += stride {
		head := headOf(source[i : i+pieceSize])
		if !s.taken[slotOf(head)] {
			continue
		}
		for _, p := range s.pieces {
			if p.head == head && i >= p.offset && strings.HasPrefix(source[i-p.offset:], p.mark) {
				return true
			}
		}
	}
	return false
}
