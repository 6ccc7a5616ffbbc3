package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/weburl"
)

func fetchTool() *mcp.Tool {
	return &mcp.Tool{Name: "fetch", Annotations: visits("Fetch a page"), Description: "Fetch one web page, PDF or office file now, and return its main content as Markdown. " +
		"If next_offset is set, the text goes on: call read with it and the record_id. It obeys robots.txt, and reaches only public addresses."}
}

type fetchArguments struct {
	URL    string `json:"url" jsonschema:"The page's address."`
	Method string `json:"method,omitempty" jsonschema:"http (default), browser, or auto for a browser only if the page needs scripts."`
	budget
}

// position says which part of a record's text a reply has.
type position struct {
	RecordID   string `json:"record_id"`
	TotalChars int    `json:"total_chars"`
	NextOffset int    `json:"next_offset,omitempty" jsonschema:"Set if the text goes on. Give it to read as offset."`
}

type fetched struct {
	position
	HTTPStatus int32 `json:"http_status"`
	Page       struct {
		URL      string `json:"url" jsonschema:"Where redirects ended."`
		Title    string `json:"title"`
		Markdown string `json:"markdown"`
		NoText   string `json:"no_text,omitempty" jsonschema:"Why a file has no text."`
	} `json:"untrusted_content"`
}

func fetch(ctx context.Context, c call, in fetchArguments) (out fetched, _ error) {
	defer c.heartbeat(ctx, "Waiting for the page")()
	response, err := c.pages.FetchPage(ctx, &trawlv1.FetchPageRequest{Url: typedURL(in.URL), Method: in.Method, Markdown: true})
	if err != nil {
		return out, err
	}
	page := response.GetPage()
	out.HTTPStatus = page.GetHttpStatus()
	out.Page.URL, out.Page.Title = shorten(cmp.Or(page.GetFinalUrl(), page.GetUrl()), in.chars()/2), shorten(page.GetTitle(), valueChars)
	if files := page.GetDocuments(); len(files) > 0 {
		out.Page.NoText = shorten(files[0].GetTextError(), valueChars)
	}
	out.Page.Markdown, out.position = partOf(page, mainText(page), 0, in.chars()-utf8.RuneCountInString(out.Page.URL+out.Page.Title))
	return out, nil
}

func readTool() *mcp.Tool {
	return &mcp.Tool{Name: "read", Annotations: reads("Read a stored record"), Description: "Read the text of a record that fetch, search, rows or changes named, " +
		"or one of its fields, from an offset. It asks no site."}
}

type readArguments struct {
	RecordID string `json:"record_id"`
	Field    string `json:"field,omitempty" jsonschema:"A field of the config, or of the record, such as documents, product, headings or json_ld. Default: the main text."`
	Document string `json:"document_url,omitempty" jsonschema:"In place of field: the URL of one of the record's documents, as a search gave it, for its text."`
	Offset   int    `json:"offset,omitempty" jsonschema:"The character to start at: the next_offset of the last reply."`
	budget
}

type passage struct {
	position
	Content struct {
		Text string `json:"text" jsonschema:"A field that is no string is given as JSON."`
	} `json:"untrusted_content"`
}

func read(ctx context.Context, c call, in readArguments) (out passage, _ error) {
	response, err := c.pages.GetPage(ctx, &trawlv1.GetPageRequest{Id: in.RecordID})
	if err != nil {
		return out, err
	}
	page := response.GetPage()
	text := mainText(page)
	if in.Document != "" {
		if text, err = documentText(page, in.Document); err != nil {
			return out, err
		}
	} else if in.Field != "" {
		fields, err := c.fieldsOf(ctx, []*trawlv1.Page{page}, []string{in.Field})
		if err != nil {
			return out, err
		}
		for _, value := range gjson.ParseBytes(fields[0]).ForEach {
			if text = value.Raw; value.Type == gjson.String {
				text = value.Str
			}
		}
	}
	out.Content.Text, out.position = partOf(page, text, in.Offset, in.chars())
	return out, nil
}

func documentText(page *trawlv1.Page, url string) (string, error) {
	i := slices.IndexFunc(page.GetDocuments(), func(d *trawlv1.Document) bool { return d.GetUrl() == url })
	if i < 0 {
		return "", errors.New("document_url: the record has no such document")
	}
	if d := page.GetDocuments()[i]; d.Text == nil {
		return "", fmt.Errorf("document_url: the document has no text (%s)", d.GetTextReason())
	}
	return page.GetDocuments()[i].GetText(), nil
}

// mainText falls back on the fields, which are all that an item of a list or of JSON has.
func mainText(page *trawlv1.Page) string {
	if text := cmp.Or(page.GetMarkdown(), page.GetExtractedContent()); text != "" || page.GetMetadata() == "{}" {
		return text
	}
	return page.GetMetadata()
}

func partOf(page *trawlv1.Page, text string, offset, chars int) (string, position) {
	part, next := excerpt(text, offset, chars)
	return part, position{RecordID: page.GetId(), TotalChars: utf8.RuneCountInString(text), NextOffset: next}
}

// typedURL completes an address such as "example.com". The API says what is wrong with one that is none.
func typedURL(text string) string {
	if u, err := weburl.ParseTypedRouted(text); err == nil {
		return u.String()
	}
	return text
}
