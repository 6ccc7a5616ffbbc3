package office

import (
	"encoding/xml"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/utf8text"
)

// encoding/xml expands no entity that a file declares. These bound what else it would hold.
const (
	maxDepth = 200
	maxToken = 2 << 20
	// maxTag bounds what is kept of a tag, as all that are open are held. Only embedded drawings are longer.
	maxTag = 32 << 10
)

// stream is a part that is being read.
type stream struct {
	file    *File
	source  io.Reader
	decoder *xml.Decoder
	depth   int
	// pending counts the bytes read since the last token.
	pending int
}

// element is a tag that has just opened, or text if it has no name. What is in it can be read once,
// and only until its next sibling is asked for. Names have no prefix.
type element struct {
	*stream
	name, data string
	attrs      []xml.Attr
	level      int
}

// open returns a part's root. If there is none the file has failed, and the element is empty.
func (f *File) open(name string) element {
	s, part := &stream{file: f}, f.parts[partKey(name)]
	switch {
	case part == nil:
		f.fail(ErrDamaged)
	case part.Flags&1 != 0:
		f.fail(ErrLocked)
	case f.unpack(int64(part.UncompressedSize64)): // archive/zip gives no more than is declared
		source, err := part.Open()
		if err != nil {
			f.fail(ErrDamaged)
			break
		}
		s.source = utf8text.NewReader(source)
		s.decoder = xml.NewDecoder(s)
		s.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	}
	for f.err == nil {
		if e, ok := s.next(); ok && e.name != "" {
			return e
		}
	}
	return element{stream: s}
}

// openIfThere gives an empty element for a part that the file does without.
func (f *File) openIfThere(name string) element {
	if !f.has(name) {
		return element{stream: &stream{file: f}, level: 1}
	}
	return f.open(name)
}

func (s *stream) Read(p []byte) (int, error) {
	if s.pending > maxToken {
		s.file.fail(ErrHeld)
	}
	if s.file.fail(s.file.ctx.Err()); s.file.err != nil {
		return 0, s.file.err
	}
	n, err := s.source.Read(p)
	s.pending += n
	return n, err
}

// next reads a token, and returns it if it is an opening tag or text.
func (s *stream) next() (element, bool) {
	token, err := s.decoder.RawToken()
	if s.pending = 0; err != nil {
		s.file.fail(ErrDamaged)
	}
	switch token := token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxDepth || len(token.Name.Local) > maxTag {
			s.file.fail(ErrDamaged)
		}
		return element{stream: s, name: token.Name.Local, attrs: thatFit(token.Attr), level: s.depth}, true
	case xml.CharData:
		return element{stream: s, data: string(token), level: s.depth + 1}, true
	case xml.EndElement:
		if s.depth--; s.depth <= 0 { // the checksum is compared at the end
			if _, err := io.Copy(io.Discard, s); err != nil {
				s.file.fail(ErrDamaged)
			}
		}
	}
	return element{}, false
}

func thatFit(attrs []xml.Attr) []xml.Attr {
	room := maxTag
	fitting := slices.DeleteFunc(attrs, func(attr xml.Attr) bool {
		size := len(attr.Name.Space) + len(attr.Name.Local) + len(attr.Value) + overhead
		if size > room {
			return true
		}
		room -= size
		return false
	})
	if len(fitting) < len(attrs) {
		return slices.Clone(fitting)
	}
	return fitting
}

// all gives everything inside e, at any depth, that the loop's body has not read.
func (e element) all() iter.Seq[element] {
	return func(yield func(element) bool) {
		for e.file.err == nil && e.depth >= e.level {
			if inner, ok := e.next(); ok && !yield(inner) {
				return
			}
		}
	}
}

// children gives the elements and the text directly in e.
func (e element) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		for inner := range e.all() {
			if inner.level == e.level+1 && !yield(inner) {
				return
			}
		}
	}
}

func (e element) elements() iter.Seq[element] {
	return func(yield func(element) bool) {
		for child := range e.children() {
			if child.name != "" && !yield(child) {
				return
			}
		}
	}
}

func (e element) descendants(names ...string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for inner := range e.all() {
			if slices.Contains(names, inner.name) && !yield(inner) {
				return
			}
		}
	}
}

func (e element) skip() {
	for range e.all() { //nolint:revive // reading is all there is to do
	}
}

// text returns all the text in e, and counts it as held.
func (e element) text() string {
	var text strings.Builder
	for inner := range e.all() {
		e.file.hold(len(inner.data))
		text.WriteString(inner.data)
	}
	return text.String()
}

func (e element) attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name && attr.Name.Space != "xmlns" {
			return attr.Value
		}
	}
	return ""
}

// relation returns r:id, which may stand beside a plain id.
func (e element) relation() string {
	for _, attr := range e.attrs {
		if attr.Name.Local == "id" && attr.Name.Space != "" {
			return attr.Value
		}
	}
	return ""
}

// number returns an attribute that is a count, small enough to add and multiply.
func (e element) number(name string, otherwise int) int {
	n, err := strconv.ParseInt(e.attr(name), 10, 64)
	if err != nil || n < 0 {
		return otherwise
	}
	return int(min(n, 1<<30))
}

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }
