package charset

import "golang.org/x/text/encoding/htmlindex"

// Detect returns the WHATWG name of the encoding that [Decode] reads body in. Undeclared ASCII is windows-1252.
func Detect(body []byte, contentType string) string {
	if _, enc := Decode(body, contentType); enc != nil {
		name, _ := htmlindex.Name(enc)
		return name
	}
	if declared(body, contentType) == "" && isASCII(body) {
		return nameWestern
	}
	return nameUTF8
}
