package tab

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/trawl/trawl/shared/outcome"
)

//go:embed page/*.js
var scripts embed.FS

// library is the scripts as one text. They share one scope.
var library = sync.OnceValues(func() (string, error) {
	names, err := fs.Glob(scripts, "page/*.js")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, name := range names {
		script, err := scripts.ReadFile(name)
		if err != nil {
			return "", err
		}
		text.Write(script)
	}
	return text.String(), nil
})

// world is the isolated world of a document.
type world struct {
	document  string
	id        int
	installed bool
}

func (t *Tab) makeWorld(ctx context.Context) error {
	document := t.document()
	var created struct{ ExecutionContextID int }
	err := t.send(ctx, "Page.createIsolatedWorld", params{"frameId": t.frame.id, "worldName": "trawl"}, &created)
	if err == nil {
		t.world = world{document: document, id: created.ExecutionContextID}
	} else if isRefusal(err) && (t.navigating() || t.document() != document) {
		return nil // the next document will need its own
	}
	return err
}

// scene is what the scripts are told of the visit.
type scene struct {
	Items  string   `json:"items"`
	Next   string   `json:"next"`
	Before []string `json:"before"`
}

// evaluation is the result of Runtime.evaluate.
type evaluation struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails *struct {
		Text      string
		Exception struct{ ClassName, Description string }
	}
}

// evaluate calls a function of the scripts. If the page navigates meanwhile, the next page is asked.
func (t *Tab) evaluate(ctx context.Context, result any, function string, args ...any) error {
	for {
		from := t.document()
		err := t.evaluateIn(ctx, from, result, function, args)
		if !isRefusal(err) {
			return err
		}
		if err := t.ping(ctx); err != nil {
			return err
		}
		if err := t.follow(ctx, from); err != nil {
			return err
		}
		if t.document() == from {
			return err
		}
	}
}

func (t *Tab) evaluateIn(ctx context.Context, document string, result any, function string, args []any) error {
	arguments, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	expression := fmt.Sprintf("trawl(%q, %s)", function, arguments)
	if t.world.id == 0 || t.world.document != document {
		if err := t.makeWorld(ctx); err != nil {
			return err
		}
		if t.document() != document || t.world.document != document {
			return &refusalError{"the page was replaced"}
		}
	}
	if !t.world.installed {
		install, err := t.installer()
		if err != nil {
			return err
		}
		expression = install + expression
	}

	var reply evaluation
	if err := t.send(ctx, "Runtime.evaluate", params{"expression": expression, "contextId": t.world.id, "returnByValue": true}, &reply); err != nil {
		return err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		line, _, _ := strings.Cut(thrown.Exception.Description, "\n")
		if thrown.Exception.ClassName == "SyntaxError" {
			return final(outcome.ActionFailed, "the browser cannot use a selector: %s", line)
		}
		return &refusalError{function + ": " + line}
	}
	t.world.installed = true
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

func (t *Tab) installer() (string, error) {
	text, err := library()
	if err != nil {
		return "", err
	}
	setting, err := json.Marshal(scene{t.visit.Items, t.visit.Next, append([]string{}, t.before...)})
	return fmt.Sprintf("globalThis.trawl = (() => {'use strict';\n%s\nreturn serve(%s)})();", text, setting), err
}
