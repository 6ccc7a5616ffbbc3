package outline

import (
	"math"
	"math/bits"
)

// Groups is how many groups of features a line has.
const Groups = 16

// Row has a line's features, eight to a group. Each is a byte below 128.
type Row [Groups]uint64

// Feature returns one of them.
func (r *Row) Feature(i int) uint8 { return uint8(r[i/8] >> (i % 8 * 8)) }

// Depth is how many questions a tree asks.
const Depth = 5

// ScoreUnit is the score that stands for 1 in log odds.
const ScoreUnit = 128

// Tree asks the same questions of every line, so that eight lines can answer at once: is this
// feature at least that much? The answers are the bits of a leaf's number.
type Tree struct {
	Features, AtLeast [Depth]uint8
	Leaves            [1 << Depth]int8
}

// Forest is a sum of trees.
type Forest []Tree

// Add adds the forest's verdict on each row to its score.
func (f Forest) Add(scores []int32, rows []Row) {
	const ones, highs, leaf = 0x0101010101010101, 0x8080808080808080, 1<<Depth - 1
	var columns [Groups * 8]uint64
	for at := 0; at < len(rows); at += 8 {
		eight := rows[at:min(at+8, len(rows))]
		for g := range Groups {
			group := (*[8]uint64)(columns[g*8:])
			for i := range eight {
				group[i] = eight[i][g]
			}
			transpose(group)
		}
		var sums [8]int32
		for i := range f {
			t := &f[i]
			ask := func(q int) uint64 {
				return (columns[t.Features[q]%(Groups*8)] | highs - uint64(t.AtLeast[q])*ones) & highs >> (7 - q)
			}
			answers := ask(0) | ask(1) | ask(2) | ask(3) | ask(4)
			sums[0] += int32(t.Leaves[answers&leaf])
			sums[1] += int32(t.Leaves[answers>>8&leaf])
			sums[2] += int32(t.Leaves[answers>>16&leaf])
			sums[3] += int32(t.Leaves[answers>>24&leaf])
			sums[4] += int32(t.Leaves[answers>>32&leaf])
			sums[5] += int32(t.Leaves[answers>>40&leaf])
			sums[6] += int32(t.Leaves[answers>>48&leaf])
			sums[7] += int32(t.Leaves[answers>>56&leaf])
		}
		for i := range eight {
			scores[at+i] += sums[i]
		}
	}
}

// transpose turns eight rows of eight bytes into eight columns.
func transpose(m *[8]uint64) {
	const bytes, pairs, halves = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	a, b := exchange(m[0], m[1], 8, bytes)
	c, d := exchange(m[2], m[3], 8, bytes)
	e, f := exchange(m[4], m[5], 8, bytes)
	g, h := exchange(m[6], m[7], 8, bytes)
	a, c = exchange(a, c, 16, pairs)
	b, d = exchange(b, d, 16, pairs)
	e, g = exchange(e, g, 16, pairs)
	f, h = exchange(f, h, 16, pairs)
	m[0], m[4] = exchange(a, e, 32, halves)
	m[1], m[5] = exchange(b, f, 32, halves)
	m[2], m[6] = exchange(c, g, 32, halves)
	m[3], m[7] = exchange(d, h, 32, halves)
}

func exchange(a, b uint64, shift uint, mask uint64) (_, _ uint64) {
	differ := (a>>shift ^ b) & mask
	return a ^ differ<<shift, b ^ differ
}

// pack makes a group of features.
func pack(a, b, c, d, e, f, g, h uint8) uint64 {
	return uint64(a) | uint64(b)<<8 | uint64(c)<<16 | uint64(d)<<24 | uint64(e)<<32 | uint64(f)<<40 | uint64(g)<<48 | uint64(h)<<56
}

// amount is a count as a feature, with four steps to each doubling.
func amount(n int32) uint8 { return uint8(math.Float32bits(float32(n+1))>>21 - 127*4) }

// offset is a signed count as a feature.
func offset(n int32) uint8 {
	if n < 0 {
		return 64 - min(amount(-n), 63)
	}
	return 64 + min(amount(n), 63)
}

// share is a part of a whole as a feature.
func share(part, whole int32) uint8 {
	return uint8(min(int32(float32(part)*127/float32(whole|1)), 127))
}

// odds is a lexicon's weight as a feature.
func odds(weight int32) uint8 { return uint8(min(max(weight/4+64, 0), 127)) }

func flag(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// spread makes a group of features of the lowest eight marks.
func spread(m Mark) uint64 {
	return bits.ReverseBytes64(uint64(uint8(m)) * 0x8040201008040201 >> 7 & 0x0101010101010101)
}
