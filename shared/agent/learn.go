package agent

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// sampleRows is enough to judge a config by.
const sampleRows = 5

func learnTool() *mcp.Tool {
	return &mcp.Tool{Name: "learn", Annotations: visits("Learn a config"), Description: "Write a config that turns a list page, its next pages and its detail pages into rows. " +
		"With examples it has exactly their columns; with none it finds the list and its fields itself. " +
		"Check the sample rows and the doubts, and then give the config to crawl. It asks the site for a few pages, and stores nothing."}
}

type learnArguments struct {
	URL      string   `json:"url" jsonschema:"The page that has the list, or one item's page."`
	Examples []object `json:"examples,omitempty" jsonschema:"One or two rows that the site shows, typed as you want them, like [{\"name\": \"Blue teapot\", \"price\": 24.5}]."`
	Method   string   `json:"method,omitempty" jsonschema:"auto (default), http or browser."`
	budget
}

type learned struct {
	Learned   bool  `json:"learned" jsonschema:"False if no config was found. The doubts then say why."`
	ItemCount int64 `json:"item_count" jsonschema:"How many items the page holds."`
	Content   struct {
		Rows    []entry  `json:"rows" jsonschema:"A sample."`
		Doubts  []string `json:"doubts,omitempty"`
		NextURL string   `json:"next_url,omitempty"`
		Config  string   `json:"config,omitempty" jsonschema:"YAML, which is never cut."`
	} `json:"untrusted_content"`
}

func learn(ctx context.Context, c call, in learnArguments) (out learned, _ error) {
	defer c.heartbeat(ctx, "Learning")()
	request := &trawlv1.LearnRequest{Url: typedURL(in.URL), Method: in.Method}
	if len(in.Examples) > 0 {
		request.Examples = string(encode(in.Examples))
	}
	response, err := c.learning.Learn(ctx, request)
	if err != nil {
		return out, err
	}
	out.Learned, out.ItemCount = response.Config != nil, response.GetItemCount()
	content := &out.Content
	content.Config, content.NextURL = response.GetConfig(), cutString(response.GetNextUrl(), valueChars)
	for _, doubt := range response.GetDoubts() {
		content.Doubts = append(content.Doubts, shorten(doubt, valueChars))
	}
	for _, column := range response.GetColumns() {
		if column.GetDoubt() != "" {
			content.Doubts = append(content.Doubts, shorten(column.GetName()+": "+column.GetDoubt(), valueChars))
		}
	}
	var rows []entry
	for _, row := range gjson.Parse(response.GetRows()).ForEach {
		if rows = append(rows, entry(row.Raw)); len(rows) == sampleRows {
			break
		}
	}
	content.Rows, _ = fit(rows, valueChars, max(in.chars()-sizeOf(content), minChars))
	return out, nil
}
