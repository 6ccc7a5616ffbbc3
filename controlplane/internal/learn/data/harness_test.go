package data_test

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/data"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/workflow"
)

const origin = "https://api.test"

// page is an answer. Its target is "/list" unless it has one.
type page struct {
	target, text string
	header       http.Header
}

func (p page) answer() workflow.Answer {
	if p.target == "" {
		p.target = "/list"
	}
	a := learntest.Answer(origin+p.target, p.text)
	a.WhyEmpty = func() (bool, bool) { return false, false }
	if p.header != nil {
		a.Header = p.header
	}
	return a
}

func (p page) open(t require.TestingT) *workflow.Document {
	doc, err := workflow.Open(p.answer())
	require.NoError(t, err)
	return doc
}

// examples reads rows in JSON, one to a line.
func examples(t require.TestingT, lines string) (rows []draft.Example) {
	for line := range strings.Lines(lines) {
		value, err := jsonvalue.Parse([]byte(line))
		require.NoError(t, err)
		var row draft.Example
		for name, value := range value.(map[string]any) {
			row = append(row, draft.Cell{Name: name, Value: value, Typed: true})
		}
		rows = append(rows, row)
	}
	return rows
}

// run writes a step as a config, and returns the rows and the next URL that the engine gets from a page with it.
func run(t require.TestingT, s data.Step, p page) (rows []any, next string) {
	step, answer := s.Config(), p.answer()
	step.Name = "list"
	text, err := json.Marshal(map[string]any{"steps": []config.Step{step}})
	require.NoError(t, err)
	var faults fault.List
	parsed := config.ParseWorkflow(text, "", &faults)
	require.NoError(t, faults.Err(), string(text))
	job := parsed.Job(config.Run{SeedURL: answer.URL.String()}, &faults)
	require.NoError(t, faults.Err(), string(text))
	program, err := workflow.Compile(&job, nil)
	require.NoError(t, err, string(text))
	tasks, err := program.Start()
	require.NoError(t, err)
	yield, err := program.Read(tasks[0], answer)
	require.NoError(t, err, string(text))
	for _, item := range yield.Items {
		rows = append(rows, parse(t, item.Metadata))
	}
	for _, task := range yield.Tasks {
		next = task.URL.String()
	}
	return rows, next
}

func parse(t require.TestingT, text string) any {
	value, err := jsonvalue.Parse([]byte(text))
	require.NoError(t, err, text)
	return value
}
