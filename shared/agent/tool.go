package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// heartbeatPause is well within the time that a client waits for a sign of life.
const heartbeatPause = 5 * time.Second

// call is one use of a tool.
type call struct {
	*Client
	request *mcp.CallToolRequest
}

// add gives the server a tool whose schemas are those of In and Out. It stands in for mcp.AddTool, which
// passes arguments and results through float64, and so rounds long numbers.
func add[In, Out any](s *Server, tool *mcp.Tool, run func(context.Context, call, In) (Out, error)) {
	input := schemaOf[In]()
	constrain(input)
	rules, err := input.Resolve(nil)
	if err != nil {
		panic(err)
	}
	output := schemaOf[Out]()
	output.Properties["notice"] = &jsonschema.Schema{Type: "string"}
	tool.InputSchema, tool.OutputSchema = input, output
	s.mcp.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		defer func() { // The SDK calls this in a goroutine of its own, where a panic would end the server.
			if cause := recover(); cause != nil {
				result = failure(fmt.Errorf("the tool broke: %v", cause))
			}
		}()
		ctx, stop := withinLifetime(ctx)
		defer stop()
		var in In
		if err := decodeArguments(request.Params.Arguments, rules, &in); err != nil {
			return failure(argumentError(err.Error())), nil
		}
		client, err := s.client(ctx)
		if err != nil {
			return failure(err), nil
		}
		out, err := run(ctx, call{client, request}, in)
		if err != nil {
			return failure(err), nil
		}
		return success(out), nil
	})
}

// constrain bounds the arguments that mean the same in every tool.
func constrain(input *jsonschema.Schema) {
	bounds := map[string][2]float64{
		"max_chars": {minChars, maxChars}, "limit": {1, maxLimit}, "wait_seconds": {0, maxWait}, "offset": {0, 1 << 30},
	}
	for name, property := range input.Properties {
		if bound, ok := bounds[name]; ok {
			property.Minimum, property.Maximum = &bound[0], &bound[1]
		}
	}
}

// decodeArguments takes null for an argument that is left out, as models write it.
func decodeArguments(text json.RawMessage, rules *jsonschema.Resolved, into any) error {
	if len(text) == 0 {
		text = []byte("{}")
	}
	given := map[string]any{}
	if err := json.Unmarshal(text, &given); err != nil {
		return fmt.Errorf("the arguments must be a JSON object: %w", err)
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for name, property := range rules.Schema().Properties { // The validator words these as fractions.
		if n, ok := given[name].(float64); ok && property.Maximum != nil && (n < *property.Minimum || n > *property.Maximum) {
			return fmt.Errorf("%s: must be from %.0f to %.0f", name, *property.Minimum, *property.Maximum)
		}
	}
	if err := rules.Validate(given); err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// progress tells the client how far the call is, if it asked. The message must hold nothing from a site.
func (c call) progress(ctx context.Context, done, total int64, message string) {
	if token := c.request.Params.GetProgressToken(); token != nil {
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total), Message: message}
		_ = c.request.Session.NotifyProgress(ctx, params) // fails only if the client has left
	}
}

// heartbeat reports that work with no measure of its own goes on, until stop is called.
func (c call) heartbeat(ctx context.Context, message string) (stop func()) {
	done := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for beats, tick := int64(1), time.Tick(heartbeatPause); ; beats++ {
			select {
			case <-done:
				return
			case <-tick:
				c.progress(ctx, beats, 0, message)
			}
		}
	})
	return func() { close(done); beating.Wait() }
}
