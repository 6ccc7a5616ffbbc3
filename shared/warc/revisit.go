package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Revisit is how a response differs from a record that has the same body. Its first line holds the
// status, the date, the names of the headers that it lacks, and its URL if that differs. The
// headers that differ follow. It is stored, so its form must not change.
//
// WARC's own revisit record repeats both heads, and is a twentieth of a small page.
type Revisit []byte

// RevisitOf returns what turns the stored record into the response that h is of.
func (h Head) RevisitOf(stored Head) (Revisit, error) {
	if h.Digest != stored.Digest {
		return nil, errors.New("the stored record has another body")
	}
	_, now, errNow := parseHeads(h.text)
	_, was, errWas := parseHeads(stored.text)
	if err := cmp.Or(errNow, errWas); err != nil {
		return nil, fmt.Errorf("malformed WARC record: %w", err)
	}
	if now.URL == was.URL {
		now.URL = ""
	}
	lacking := slices.DeleteFunc(slices.Sorted(maps.Keys(was.Header)), func(name string) bool { return now.Header[name] != nil })

	var b bytes.Buffer
	fmt.Fprintf(&b, "%d %s %s %s\r\n", now.Status, now.Date.Format(dateLayout), strings.Join(lacking, ","), now.URL)
	for name, values := range now.Header {
		if !slices.Equal(values, was.Header[name]) {
			for _, value := range values {
				writeField(&b, name, value)
			}
		}
	}
	b.WriteString("\r\n")
	return b.Bytes(), nil
}

// DecodeRevisit is Decode for a response that may be a revisit of the record. It is not if v is empty.
func DecodeRevisit(record io.Reader, v Revisit) (Response, error) {
	r, err := Decode(record)
	if err != nil || len(v) == 0 {
		return r, err
	}
	line, changed, _, ok := cutHead(v)
	parts := strings.SplitN(line, " ", 4)
	if !ok || len(parts) < 4 {
		return Response{}, errors.New("malformed revisit: it is cut")
	}
	status, errStatus := strconv.Atoi(parts[0])
	date, errDate := time.Parse(dateLayout, parts[1])
	if err := cmp.Or(errStatus, errDate); err != nil {
		return Response{}, fmt.Errorf("malformed revisit: %w", err)
	}
	r.Status, r.Date, r.URL = status, date, cmp.Or(parts[3], r.URL)
	for name := range strings.SplitSeq(parts[2], ",") {
		delete(r.Header, name)
	}
	maps.Copy(r.Header, changed)
	return r, nil
}

var verifiers = sync.Pool{New: func() any { return new(verifier) }}

type verifier struct {
	packed, plain bufio.Reader
	member        gzip.Reader
}

// Verify reads one record without keeping its body, and returns its head unless it is cut or damaged.
// It may read past the record's end.
func Verify(record io.Reader) (Head, error) {
	v := verifiers.Get().(*verifier)
	defer verifiers.Put(v)
	text, err := v.read(record)
	if err != nil {
		return Head{}, fmt.Errorf("reading a WARC record: %w", err)
	}
	fields, _, err := parseHeads(text)
	if err != nil {
		return Head{}, fmt.Errorf("malformed WARC record: %w", err)
	}
	head := Head{text: text}
	if digest, err := hex.DecodeString(strings.TrimPrefix(fields.Get("WARC-Payload-Digest"), digestPrefix)); err == nil {
		copy(head.Digest[:], digest)
	}
	return head, nil
}

// read returns the text of the record's two heads.
func (v *verifier) read(record io.Reader) (text []byte, err error) {
	v.packed.Reset(record)
	if err := v.member.Reset(&v.packed); err != nil {
		return nil, err
	}
	v.member.Multistream(false)
	v.plain.Reset(io.LimitReader(&v.member, maxRecord))
	for heads := 0; heads < 2; {
		line, err := v.plain.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if text = append(text, line...); bytes.HasSuffix(text, []byte(headEnd)) {
			heads++
		}
	}
	// Reading to the member's end verifies its checksum.
	_, err = v.plain.WriteTo(io.Discard)
	return text, err
}
