package urllist

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// document reads JSON that is not a value to a line: an array, {"urls": [...]}, or indented objects
// as jq prints them. json.Decoder would hold a value of any size, and stop at a bad one.
type document struct {
	text    *bufio.Reader
	objects objects
	// opening has the bytes that are yet to come before the values, and closing those after them.
	opening, closing string
	number           int64
	last             byte
	buf              []byte
}

// openDocument returns nil, having consumed nothing, if text is no such JSON.
func openDocument(text *bufio.Reader, asked string) *document {
	const wrapper = `{"urls":[`
	d := &document{text: text, objects: objects{asked: asked}, number: 1}
	start, indented, inComment := "", false, false
	for n := 1; n < 1024; n++ {
		head, err := text.Peek(n)
		if err != nil {
			return nil
		}
		c := head[n-1]
		if inComment = c != '\n' && c != '\r' && (inComment || start == "" && opensComment(c)); inComment || c <= ' ' {
			indented = indented || start == "{" && (c == '\n' || c == '\r')
			continue
		}
		switch start += string(c); {
		case start == wrapper:
			d.opening, d.closing = wrapper, "]}"
			return d
		case start == `["`, start == "[{", start == "[]":
			d.opening, d.closing = "[", "]"
			return d
		case start == "[", strings.HasPrefix(wrapper, start):
		case indented:
			return d
		default:
			return nil
		}
	}
	return nil
}

// opensComment holds for bytes that start no JSON value.
func opensComment(c byte) bool { return c == '#' || c == '/' || c == '`' }

func (d *document) next() (Row, error) {
	for inComment := false; ; {
		c, err := d.read()
		switch {
		case isEnd(err) && d.closing == "":
			return Row{}, io.EOF
		case err != nil:
			return Row{}, d.brokeOff(err)
		case inComment, opensComment(c):
			inComment = c != '\n' && c != '\r'
		case c <= ' ', c == ',':
		case d.opening != "":
			d.opening = d.opening[1:]
		case d.closing != "" && c == d.closing[0]:
			d.closing = d.closing[1:]
		case d.closing == "" && c == '[': // arrays that were pasted together
			d.closing = "]"
		case d.closing == "}":
			return Row{}, fmt.Errorf("line %d of the list: %w", d.number, ErrOptions)
		default:
			return d.value(c)
		}
	}
}

// value reads the value that starts with c.
func (d *document) value(c byte) (Row, error) {
	value, isWord := line{number: d.number}, !strings.ContainsRune(`"{[`, rune(c))
	var scan scanner
	for d.buf = d.buf[:0]; ; {
		if value.cut = len(d.buf) == MaxRow; !value.cut {
			d.buf = append(d.buf, c)
		}
		if !isWord {
			scan.step(c)
		}
		if scan.isOutside() && (!isWord || d.atWordEnd()) {
			value.text = decode(d.buf)
			return d.objects.row(value)
		}
		var err error
		if c, err = d.read(); err != nil {
			return Row{}, d.brokeOff(err)
		}
	}
}

func (d *document) atWordEnd() bool {
	next, err := d.text.Peek(1)
	return err != nil || strings.ContainsRune(",]\r\n", rune(next[0]))
}

func (d *document) read() (byte, error) {
	c, err := d.text.ReadByte()
	if c == '\r' || c == '\n' && d.last != '\r' {
		d.number++
	}
	d.last = c
	return c, err
}

func (d *document) brokeOff(err error) error {
	if isEnd(err) {
		return fmt.Errorf("the list's JSON is not closed at line %d: %w", d.number, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("read line %d of the list: %w", d.number, err)
}

// scanner follows JSON's strings and brackets.
type scanner struct {
	depth           int
	quoted, escaped bool
}

func (s *scanner) isOutside() bool { return s.depth == 0 && !s.quoted }

func (s *scanner) step(c byte) {
	switch {
	case s.escaped:
		s.escaped = false
	case s.quoted: // no string goes past its line, so one that is not closed spoils one row
		s.quoted, s.escaped = c != '"' && c != '\n' && c != '\r', c == '\\'
	case c == '"':
		s.quoted = true
	case c == '{', c == '[':
		s.depth++
	case c == '}', c == ']':
		s.depth--
	}
}
