package apijson

import (
	"errors"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// ErrUnreadable stands in for a decoder's error about a request that holds a secret, since that
// error may quote it.
var ErrUnreadable = errors.New("the request must be a JSON object of known fields, with its secret as a string in quotes")

// HoldsSecret reports whether m has a field that is marked debug_redact.
func HoldsSecret(m proto.Message) bool {
	for fields, i := m.ProtoReflect().Descriptor().Fields(), 0; i < fields.Len(); i++ {
		if options, _ := fields.Get(i).Options().(*descriptorpb.FieldOptions); options.GetDebugRedact() {
			return true
		}
	}
	return false
}
