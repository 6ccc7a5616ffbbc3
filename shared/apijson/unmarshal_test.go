package apijson

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/trawl/trawl/shared/fault"
)

func TestEveryFieldOfEveryRequestHasADecoder(t *testing.T) {
	tried := 0
	protoregistry.GlobalTypes.RangeMessages(func(m protoreflect.MessageType) bool {
		if name := string(m.Descriptor().FullName()); strings.HasPrefix(name, "trawl.") && strings.HasSuffix(name, "Request") {
			for fields, i := m.Descriptor().Fields(), 0; i < fields.Len(); i++ {
				if field := fields.Get(i); field.Kind() != protoreflect.BytesKind { // bytes are a request's whole body
					assert.NotPanics(t, func() { convert(field, "1", "", new(fault.List)) }, field.FullName())
					tried++
				}
			}
		}
		return true
	})
	assert.Positive(t, tried)
}
