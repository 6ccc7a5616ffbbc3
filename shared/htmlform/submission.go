package htmlform

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/url"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Submission is a form that has been filled in. It may be stored.
type Submission struct {
	// Method is GET or POST.
	Method string `json:"method"`
	// Action is as the page wrote it: "" for the page itself.
	Action  string  `json:"action,omitempty"`
	Enctype string  `json:"enctype,omitempty"`
	Charset string  `json:"charset"`
	Fields  []Field `json:"fields,omitempty"`
}

// Field is one entry of a submission. File marks a file control, for which no file is chosen.
type Field struct {
	Name  string `json:"n"`
	Value string `json:"v,omitempty"`
	File  bool   `json:"file,omitempty"`
}

// Size returns the bytes of its names and values.
func (s *Submission) Size() (size int) {
	for _, f := range s.Fields {
		size += len(f.Name) + len(f.Value)
	}
	return size
}

// Query returns the fields as they stand in a URL.
func (s *Submission) Query() string {
	pairs := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		pairs[i] = url.QueryEscape(s.encode(f.Name)) + "=" + url.QueryEscape(s.encode(f.Value))
	}
	return strings.Join(pairs, "&")
}

// Body returns the fields as they are posted.
func (s *Submission) Body() (contentType string, body []byte) {
	var out bytes.Buffer // which takes any write
	switch s.Enctype {
	case "multipart/form-data":
		parts := multipart.NewWriter(&out)
		for _, f := range s.Fields {
			if f.File {
				_, _ = parts.CreateFormFile(s.encode(f.Name), "")
			} else {
				_ = parts.WriteField(s.encode(f.Name), s.encode(f.Value))
			}
		}
		_ = parts.Close()
		return parts.FormDataContentType(), out.Bytes()
	case "text/plain":
		for _, f := range s.Fields {
			fmt.Fprintf(&out, "%s=%s\r\n", s.encode(f.Name), s.encode(f.Value))
		}
		return s.Enctype, out.Bytes()
	}
	return "application/x-www-form-urlencoded", []byte(s.Query())
}

var lineBreaks = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n")

// encode writes text in the form's charset, in which a character that it lacks becomes "&#N;".
func (s *Submission) encode(text string) string {
	text = lineBreaks.Replace(text)
	enc, err := htmlindex.Get(s.Charset)
	if err != nil {
		return text
	}
	encoded, _ := encoding.HTMLEscapeUnsupported(enc.NewEncoder()).String(text) // it has a spelling for every character
	return encoded
}
