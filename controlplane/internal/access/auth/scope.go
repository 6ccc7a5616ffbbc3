package auth

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Scope is what a caller may do. Each includes those below it.
type Scope trawlv1.Scope

// The scopes. Public is what needs no credential.
const (
	Public = Scope(trawlv1.Scope_SCOPE_PUBLIC)
	Read   = Scope(trawlv1.Scope_SCOPE_READ)
	Write  = Scope(trawlv1.Scope_SCOPE_WRITE)
	Admin  = Scope(trawlv1.Scope_SCOPE_ADMIN)
)

func (s Scope) String() string { return apijson.Word(trawlv1.Scope(s)) }

// Scan reads a scope's word from the database.
func (s *Scope) Scan(value any) error {
	word, _ := value.(string) // anything else gives no scope
	*s = Scope(apijson.FromWord[trawlv1.Scope](word))
	return nil
}

// Need is what a route or an RPC asks of its caller.
type Need struct {
	Scope Scope
	// Ticket is set if a ticket will do.
	Ticket bool
}

// ScopeOf returns the least scope that may call rpc.
func ScopeOf(rpc protoreflect.MethodDescriptor) Scope {
	options, _ := rpc.Options().(*descriptorpb.MethodOptions)
	if named, _ := proto.GetExtension(options, trawlv1.E_Scope).(trawlv1.Scope); named != trawlv1.Scope_SCOPE_UNSPECIFIED {
		return Scope(named)
	}
	if options.GetIdempotencyLevel() == descriptorpb.MethodOptions_NO_SIDE_EFFECTS {
		return Read
	}
	return Write
}
