package agent

import (
	"errors"
	"fmt"
	"strings"

	"connectrpc.com/connect"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/outcome"
)

// errorChars bounds the details of an error.
const errorChars = 2000

// argumentError is a fault in a call that is plain without asking the API.
type argumentError string

func (e argumentError) Error() string { return string(e) }

// failure returns err as a tool's error: its code, the way out, and the details, which may quote a site.
func failure(err error) *mcp.CallToolResult {
	text := "INVALID_ARGUMENTS: " + shorten(err.Error(), errorChars)
	if !errors.As(err, new(argumentError)) {
		code, advice, details := explain(err)
		text = fmt.Sprintf("%s: %s\n%s", code, advice, fence(shorten(details, errorChars)))
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func explain(err error) (code, advice, details string) {
	refusal, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return "INTERNAL", "Trawl could not do this. Tell the user.", err.Error()
	}
	code, advice, details = strings.ToUpper(refusal.Code().String()), adviceFor(refusal.Code()), refusal.Message()
	for _, detail := range refusal.Details() {
		value, _ := detail.Value() // One of an unknown type is passed over.
		if info, ok := value.(*trawlv1.ErrorInfo); ok {
			if code = info.GetCode(); info.GetReason() != "" {
				code, advice = code+" ("+info.GetReason()+")", adviceForPage(info.GetReason())
			}
			for _, fault := range info.GetFaults() {
				if !strings.Contains(details, fault.GetMessage()) {
					details += "\n" + fault.GetPath() + ": " + fault.GetMessage()
				}
			}
		}
	}
	return code, advice, details
}

func adviceFor(code connect.Code) string {
	switch code {
	case connect.CodeInvalidArgument:
		return "Correct the arguments, and call again."
	case connect.CodeNotFound:
		return "There is no such thing. Use an id or a name that a tool gave."
	case connect.CodeFailedPrecondition:
		return "That cannot be done as things stand."
	case connect.CodePermissionDenied:
		return "This is not allowed, and trying again will not help. Tell the user."
	case connect.CodeUnauthenticated:
		return "Trawl needs a valid API key. Ask the user to set one up."
	case connect.CodeResourceExhausted:
		return "A limit was reached. Wait as long as the details say."
	case connect.CodeUnavailable, connect.CodeDeadlineExceeded, connect.CodeCanceled:
		return "Trawl did not answer in time. Try again shortly."
	case connect.CodeUnimplemented:
		return "The server is no Trawl, or one too old to serve agents. Tell the user."
	}
	return "Trawl could not do this. Tell the user."
}

func adviceForPage(reason string) string {
	switch outcome.Reason(reason) {
	case outcome.AddressBlocked:
		return "The address is not public. Only the user can allow it, with --allow-net."
	case outcome.RobotsDisallowed:
		return "The site's robots.txt forbids this page. Leave it."
	}
	return "The page gave nothing. Check its URL, or try later."
}
