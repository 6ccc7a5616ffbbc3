package apijson

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// notExported are the fields of a Page that only repeat others.
var notExported = []protoreflect.Name{"website_name", "gcs_html_path", "gcs_documents", "created_at"}

// IsExported reports whether a record's field is in exports.
func IsExported(field protoreflect.FieldDescriptor) bool {
	return !slices.Contains(notExported, field.Name())
}

// AppendRecord appends a record as a line of an export. given may be nil; where it returns JSON
// text, that stands for the page's field of that name.
func AppendRecord(b []byte, page *trawlv1.Page, given func(protoreflect.Name) string) []byte {
	return append(encoder{omit: notExported, given: given}.message(b, page.ProtoReflect()), '\n')
}

// Members returns the JSON text of each value in a compact object whose keys need no escapes. It
// checks nothing, and so is several times quicker than encoding/json.
func Members(object string) map[string]string {
	members, depth, start := map[string]string{}, 0, 1
	for i := 0; i < len(object); i++ {
		c := object[i]
		if depth == 1 && (c == ',' || c == '}') {
			if name, value, ok := strings.Cut(object[start:i], `":`); ok {
				members[strings.TrimPrefix(name, `"`)] = value
			}
			start = i + 1
		}
		switch c {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(object) && object[i] != '"'; i++ {
				if object[i] == '\\' {
					i++
				}
			}
		}
	}
	return members
}
