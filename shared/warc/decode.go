package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// maxRecord is well over the largest body that is ever stored. It bounds what a damaged object
// can cost.
const maxRecord = 256 << 20

// Decode reads one record that Encode wrote, and fails if it is cut or damaged. The Header is the
// stored one. If r is a *bufio.Reader it is left at the next record; after the last, the error is
// io.EOF.
func Decode(r io.Reader) (Response, error) {
	member, err := gzip.NewReader(r)
	if errors.Is(err, io.EOF) {
		return Response{}, io.EOF
	}
	if err != nil {
		return Response{}, fmt.Errorf("reading a WARC record: %w", err)
	}
	member.Multistream(false)
	// Reading to the member's end verifies its checksum.
	record, err := io.ReadAll(io.LimitReader(member, maxRecord+1))
	if err != nil {
		return Response{}, fmt.Errorf("reading a WARC record: %w", err)
	}
	if len(record) > maxRecord {
		return Response{}, fmt.Errorf("reading a WARC record: it is larger than %d MiB", maxRecord>>20)
	}
	resp, err := parseRecord(record)
	if err != nil {
		return Response{}, fmt.Errorf("malformed WARC record: %w", err)
	}
	return resp, nil
}

func parseRecord(record []byte) (Response, error) {
	fields, resp, err := parseHeads(record)
	if err != nil {
		return Response{}, err
	}
	_, block, _ := bytes.Cut(record, []byte(headEnd))
	body, ended := bytes.CutSuffix(resp.Body, []byte(recordEnd))
	if !ended || fields.Get("Content-Length") != strconv.Itoa(len(block)-len(recordEnd)) {
		return Response{}, errors.New("its block is not as long as its Content-Length")
	}
	resp.Body = body
	return resp, nil
}

// parseHeads returns a record's WARC fields and its response, whose Body is all that follows the HTTP head.
func parseHeads(record []byte) (http.Header, Response, error) {
	first, fields, block, ok := cutHead(record)
	if !ok || first != version || fields.Get("WARC-Type") != "response" {
		return nil, Response{}, errors.New("it is not a " + version + " response")
	}
	date, err := time.Parse(time.RFC3339Nano, fields.Get("WARC-Date"))
	if err != nil {
		return nil, Response{}, errors.New("its WARC-Date is not a date")
	}
	statusLine, header, rest, ok := cutHead(block)
	afterProto, isHTTP := strings.CutPrefix(statusLine, "HTTP/1.1 ")
	code, _, _ := strings.Cut(afterProto, " ")
	status, err := strconv.Atoi(code)
	if !ok || !isHTTP || err != nil {
		return nil, Response{}, errors.New("its block is not an HTTP response")
	}
	return fields, Response{URL: fields.Get("WARC-Target-URI"), Date: date, Status: status, Header: header, Body: rest}, nil
}

// cutHead splits off a first line and the fields up to an empty line, a shape that WARC and HTTP
// share.
func cutHead(data []byte) (first string, fields http.Header, rest []byte, ok bool) {
	_, rest, ok = bytes.Cut(data, []byte(headEnd))
	if !ok {
		return "", nil, nil, false
	}
	size := len(data) - len(rest)
	head := textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(data[:size]), size))
	first, lineErr := head.ReadLine()
	mime, err := head.ReadMIMEHeader()
	return first, http.Header(mime), rest, lineErr == nil && err == nil
}
