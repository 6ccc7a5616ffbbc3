package rest

import (
	"cmp"
	"encoding/json"
	"net/http"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/shared/apijson"
)

type envelope struct {
	Success bool            `json:"success"`
	Message string          `json:"message,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
	Error   *errorBody      `json:"error,omitempty"`
}

type errorBody struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details struct {
		Faults  []faultBody `json:"faults,omitempty"`
		JobID   string      `json:"job_id,omitempty"`
		Reason  string      `json:"reason,omitempty"`
		Columns []string    `json:"columns,omitempty"`
	} `json:"details"`
}

type faultBody struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// reply is how a route answers a success. The zero value is a plain 200.
type reply struct {
	status  int
	message string
}

// write puts res in the envelope. A response that only wraps one message is replaced by it,
// and one that has no fields is left out.
func (r reply) write(w http.ResponseWriter, res proto.Message) {
	m := res.ProtoReflect()
	if field := wrapped(m.Descriptor()); field != nil {
		res = m.Get(field).Message().Interface()
	}
	status := cmp.Or(r.status, http.StatusOK)
	body := envelope{Success: status < 400, Message: r.message}
	if m.Descriptor().Fields().Len() > 0 {
		body.Data = apijson.Marshal(res)
	}
	writeJSON(w, status, body)
}

// wrapped returns the field of a response that only wraps one message, or nil.
func wrapped(response protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	if fields := response.Fields(); fields.Len() == 1 && fields.Get(0).Message() != nil && !fields.Get(0).IsList() {
		return fields.Get(0)
	}
	return nil
}

func fail(w http.ResponseWriter, r *http.Request, s *api.Services, err error) {
	explained := api.Explain(r.Context(), s.Log, err)
	writeError(w, httpStatus(explained), explained)
}

func writeError(w http.ResponseWriter, status int, err *api.Error) {
	body := &errorBody{Code: err.Code, Message: err.Message}
	body.Details.JobID, body.Details.Reason, body.Details.Columns = err.JobID, string(err.Reason), err.Columns
	for _, f := range err.Faults {
		body.Details.Faults = append(body.Details.Faults, faultBody(f))
	}
	err.SetHeaders(w.Header())
	writeJSON(w, status, envelope{Error: body})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	setContentType(w, "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // fails only if the caller has left
}

func setContentType(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
}

func httpStatus(err *api.Error) int {
	switch err.Code {
	case api.FetchRefused, api.KeyReused:
		return http.StatusUnprocessableEntity
	case api.FetchFailed:
		return http.StatusBadGateway
	case api.FetchTimeout:
		return http.StatusGatewayTimeout
	}
	switch err.Kind {
	case connect.CodeInvalidArgument, connect.CodeFailedPrecondition:
		return http.StatusBadRequest
	case connect.CodeNotFound:
		return http.StatusNotFound
	case connect.CodeUnauthenticated:
		return http.StatusUnauthorized
	case connect.CodePermissionDenied:
		return http.StatusForbidden
	case connect.CodeResourceExhausted:
		if err.RetryAfter > 0 {
			return http.StatusTooManyRequests
		}
		return http.StatusRequestEntityTooLarge
	case connect.CodeUnavailable:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}
