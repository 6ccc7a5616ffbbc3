package api

import (
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/shared/apijson"
)

// jsonCodec is Connect's JSON with the field names of REST, and with unknown fields refused.
// The generated handlers pass it only protobuf messages.
type jsonCodec string

func (c jsonCodec) Name() string { return string(c) }

func (jsonCodec) Marshal(message any) ([]byte, error) {
	return protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(message.(proto.Message))
}

func (jsonCodec) Unmarshal(text []byte, message any) error {
	m := message.(proto.Message)
	err := protojson.Unmarshal(text, m)
	if err != nil && apijson.HoldsSecret(m) {
		return apijson.ErrUnreadable
	}
	return err
}
