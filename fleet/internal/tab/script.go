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
var scriptFiles embed.FS

// library is the scripts as one text. They share one scope.
var library = sync.OnceValue(func() (text []byte) {
	names, _ := fs.Glob(scriptFiles, "page/*.js") // Embedded files cannot fail to be read.
	for _, name := range names {
		script, _ := scriptFiles.ReadFile(name)
		text = append(text, script...)
	}
	return text
})

// scripts calls the functions of page/*.js in the document that is shown.
type scripts struct {
	nav *navigator
	// before identifies the items that were there before the last Turn.
	before []string
}

// world is the isolated world of a document.
type world struct {
	document  string
	id        int
	installed bool
}

func (n *navigator) makeWorld(ctx context.Context) error {
	document := n.monitor.document()
	var created struct{ ExecutionContextID int }
	err := n.send(ctx, "Page.createIsolatedWorld", params{"frameId": n.monitor.frame.id, "worldName": "trawl"}, &created)
	if err == nil {
		n.world = world{document: document, id: created.ExecutionContextID}
	} else if isRefusal(err) && (n.monitor.navigating() || n.monitor.document() != document) {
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
func (s *scripts) evaluate(ctx context.Context, result any, function string, args ...any) error {
	for {
		from := s.nav.monitor.document()
		err := s.evaluateIn(ctx, from, result, function, args)
		if !isRefusal(err) {
			return err
		}
		if err := s.nav.ping(ctx); err != nil {
			return err
		}
		if err := s.nav.follow(ctx, from); err != nil {
			return err
		}
		if s.nav.monitor.document() == from {
			return err
		}
	}
}

func (s *scripts) evaluateIn(ctx context.Context, document string, result any, function string, args []any) error {
	arguments, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	expression := fmt.Sprintf("trawl(%q, %s)", function, arguments)
	if s.nav.world.id == 0 || s.nav.world.document != document {
		if err := s.nav.makeWorld(ctx); err != nil {
			return err
		}
		if s.nav.monitor.document() != document || s.nav.world.document != document {
			return &refusalError{"the page was replaced"}
		}
	}
	if !s.nav.world.installed {
		expression = s.installer() + expression
	}

	var reply evaluation
	if err := s.nav.send(ctx, "Runtime.evaluate", params{"expression": expression, "contextId": s.nav.world.id, "returnByValue": true}, &reply); err != nil {
		return err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		line, _, _ := strings.Cut(thrown.Exception.Description, "\n")
		if thrown.Exception.ClassName == "SyntaxError" {
			return final(outcome.ActionFailed, "the browser cannot use a selector: %s", line)
		}
		return &refusalError{function + ": " + line}
	}
	s.nav.world.installed = true
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

func (s *scripts) installer() string {
	setting, _ := json.Marshal(scene{s.nav.visit.Items, s.nav.visit.Next, append([]string{}, s.before...)}) // strings always marshal
	return fmt.Sprintf("globalThis.trawl = (() => {'use strict';\n%s\nreturn serve(%s)})();", library(), setting)
}
