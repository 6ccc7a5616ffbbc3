package apijson

import (
	"slices"

	"github.com/tidwall/gjson"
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

// Members returns the JSON text of each value in an object. It checks
// nothing, and so is several times quicker than encoding/json.
func Members(object string) map[string]string {
	members := map[string]string{}
	for name, value := range gjson.Parse(object).ForEach {
		members[name.Str] = value.Raw
	}
	return members
}
