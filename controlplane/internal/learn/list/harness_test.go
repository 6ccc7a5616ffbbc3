package list_test

import (
	"encoding/json"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/list"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/workflow"
)

const address = "https://site.test/list/"

type row = map[string]any

func learn(t require.TestingT, page string, examples ...draft.Example) (draft.List, []string, bool) {
	doc, err := workflow.Open(learntest.Answer(address, page))
	require.NoError(t, err)
	return list.FromExamples(doc, examples)
}

func exampleOf(names []string, r row) (e draft.Example) {
	for _, name := range names {
		e = append(e, draft.Cell{Name: name, Value: r[name], Typed: true})
	}
	return e
}

// crawl returns the rows that a job with a learned list gives, and its config.
func crawl(t require.TestingT, l draft.List, page string) (rows []row, text string) {
	own, shared := map[string]config.Field{}, map[string]config.Field{}
	for _, c := range l.Columns {
		if c.Shared {
			shared[c.Name] = c.Field
		} else {
			own[c.Name] = c.Field
		}
	}
	extraction := row{"fields": own, "item_selector": l.Items.Selector}
	if l.Items.XPath != "" {
		extraction = row{"fields": own, "item_xpath": l.Items.XPath}
	}
	written, err := json.Marshal(row{"steps": []row{{"name": "list", "type": "crawl", "selectors": shared, "config": row{"extraction": extraction}}}})
	require.NoError(t, err)
	var faults fault.List
	parsed := config.ParseWorkflow(written, "", &faults)
	require.NoError(t, faults.Err())
	job := parsed.Job(config.Run{SeedURL: address}, &faults)
	require.NoError(t, faults.Err())
	program, err := workflow.Compile(&job, nil)
	require.NoError(t, err)
	tasks, err := program.Start()
	require.NoError(t, err)
	yield, err := program.Read(tasks[0], learntest.Answer(address, page))
	require.NoError(t, err)
	for _, item := range yield.Items {
		value, err := jsonvalue.Parse([]byte(item.Metadata))
		require.NoError(t, err)
		rows = append(rows, value.(row))
	}
	return rows, string(written)
}
