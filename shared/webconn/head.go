package webconn

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	// statusWindow holds "HTTP" after the four stray bytes that Chromium allows.
	statusWindow = 8
	typicalHead  = 1 << 10
)

// statusStart returns where a head's status line starts, or -1.
func statusStart(head []byte) int {
	for i := 0; i+4 <= min(len(head), statusWindow); i++ {
		if bytes.EqualFold(head[i:i+4], []byte("http")) {
			return i
		}
	}
	return -1
}

// appendHead appends a response's status line and header as Chromium reads them, and returns what
// follows. It reports false for a head that is to be refused.
func appendHead(out, head []byte) (_ []byte, next part, ok bool) {
	lines := strings.FieldsFunc(string(head[statusStart(head):]), func(r rune) bool { return r == '\r' || r == '\n' })
	version, status, ok := parseStatus(lines[0])
	if !ok || bytes.IndexByte(head, 0) >= 0 {
		return nil, nothing, false
	}
	out = append(append(append(out, version...), ' '), status...)
	var frame framing
	for lines = lines[1:]; len(lines) > 0; {
		line := lines[0]
		folds := 1
		for folds < len(lines) && (lines[folds][0] == ' ' || lines[folds][0] == '\t') {
			lines[folds] = trim(lines[folds])
			folds++
		}
		if folds > 1 {
			line = strings.Join(lines[:folds], " ")
		}
		lines = lines[folds:]
		name, value, found := strings.Cut(line, ":")
		if name = strings.TrimRight(name, " \t"); found && httpguts.ValidHeaderFieldName(name) && !frame.takes(name, value) {
			out = appendField(out, name, trim(value))
		}
	}

	switch chunked := frame.chunked && version == "HTTP/1.1"; {
	case frame.compressed && version == "HTTP/1.1", frame.lengthsDiffer && !chunked:
		return nil, nothing, false
	case chunked:
		out, next = appendField(out, "Transfer-Encoding", "chunked"), aChunkSize
	case frame.hasLength():
		out = appendField(out, "Content-Length", frame.length)
	}
	switch {
	case status == "101", status == "204", status == "304":
		next = nothing
	case status[0] == '1':
		next = aHead
	}
	return append(out, "\r\n\r\n"...), next, true
}

func trim(s string) string { return strings.Trim(s, " \t") }

// parseStatus takes any version from 1.1 up for 1.1, and all else for 1.0.
func parseStatus(line string) (version, status string, ok bool) {
	claimed, rest, _ := strings.Cut(line, " ")
	version = "HTTP/1.0"
	if _, number, _ := strings.Cut(claimed, "/"); number >= "1.1" && number[0] <= '9' {
		version = "HTTP/1.1"
	}
	rest = trim(rest)
	status = rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	return version, status, len(status) == 3
}

// appendField ends the line before, and turns the value's control characters into spaces.
func appendField(out []byte, name, value string) []byte {
	out = append(append(append(out, "\r\n"...), name...), ": "...)
	for _, b := range []byte(value) {
		if b < ' ' && b != '\t' || b == 0x7f {
			b = ' '
		}
		out = append(out, b)
	}
	return out
}

// framing is what a header says of where its body ends.
type framing struct {
	// compressed is set by a transfer coding that no browser undoes, so that the body would be noise.
	chunked, compressed bool
	length              string
	lengthsDiffer       bool
}

// takes notes a field, and reports whether it is one of framing.
func (f *framing) takes(name, value string) bool {
	switch {
	case strings.EqualFold(name, "Transfer-Encoding"):
		for coding := range strings.SplitSeq(value, ",") {
			switch strings.ToLower(trim(coding)) {
			case "chunked":
				f.chunked = true
			case "gzip", "x-gzip", "deflate", "compress", "br", "zstd":
				f.compressed = true
			}
		}
	case strings.EqualFold(name, "Content-Length"):
		for length := range strings.SplitSeq(value, ",") {
			if length = trim(length); f.length == "" {
				f.length = length
			} else if length != f.length && length != "" {
				f.lengthsDiffer = true
			}
		}
	default:
		return strings.EqualFold(name, "Trailer")
	}
	return true
}

// hasLength is false for a length that is no number. The body then ends with the connection.
func (f *framing) hasLength() bool {
	_, err := strconv.ParseUint(f.length, 10, 63)
	return err == nil
}
