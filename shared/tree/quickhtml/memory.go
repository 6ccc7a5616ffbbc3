package quickhtml

import (
	"sync"

	"golang.org/x/net/html"
)

const blockSize = 2 * maxAttrs

type (
	nodeBlock [blockSize]html.Node
	attrBlock [blockSize]html.Attribute
)

var (
	nodeBlocks = sync.Pool{New: func() any { return new(nodeBlock) }}
	attrBlocks = sync.Pool{New: func() any { return new(attrBlock) }}
)

// memory holds the blocks of one tree, and what is unused of the last ones.
type memory struct {
	nodeBlocks []*nodeBlock
	attrBlocks []*attrBlock
	freeNodes  []html.Node
	freeAttrs  []html.Attribute
}

func (m *memory) newNode() *html.Node {
	if len(m.freeNodes) == 0 {
		block, _ := nodeBlocks.Get().(*nodeBlock)
		m.nodeBlocks, m.freeNodes = append(m.nodeBlocks, block), block[:]
	}
	n := &m.freeNodes[0]
	m.freeNodes = m.freeNodes[1:]
	return n
}

func (m *memory) copyAttrs(attrs []html.Attribute) []html.Attribute {
	if len(attrs) == 0 {
		return nil
	}
	if len(m.freeAttrs) < len(attrs) {
		block, _ := attrBlocks.Get().(*attrBlock)
		m.attrBlocks, m.freeAttrs = append(m.attrBlocks, block), block[:]
	}
	n := copy(m.freeAttrs, attrs)
	attrs, m.freeAttrs = m.freeAttrs[:n:n], m.freeAttrs[n:]
	return attrs
}

// Release lets another page use the tree's nodes. Without it, they are only collected. Strings that
// were taken from them stay as they are.
func (t *Tree) Release() {
	const maxKept = 256 // blocks of a kind; a huge page's go to the collector
	for _, block := range t.nodeBlocks[:min(len(t.nodeBlocks), maxKept)] {
		clear(block[:])
		nodeBlocks.Put(block)
	}
	for _, block := range t.attrBlocks[:min(len(t.attrBlocks), maxKept)] {
		clear(block[:])
		attrBlocks.Put(block)
	}
	*t = Tree{}
}
