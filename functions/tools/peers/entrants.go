package main

import (
	"bytes"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/markusmobius/go-trafilatura"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/functions/tools/labelled"
	"github.com/trawl/trawl/shared/weburl"
)

// entrant is an extractor, and what it has made of the pages so far.
type entrant struct {
	name string
	// read parses the page itself. One that it fails on is an empty answer.
	read    func(body []byte, u weburl.URL) labelled.Answer
	answers map[string][]labelled.Answer
	took    time.Duration
}

func (e *entrant) answer(set string, p *labelled.Page, body []byte) {
	start := time.Now()
	answer := e.read(body, p.URL)
	e.took += time.Since(start)
	if answer.Page = p; e.answers == nil {
		e.answers = map[string][]labelled.Answer{}
	}
	e.answers[set] = append(e.answers[set], answer)
}

func trawl(body []byte, u weburl.URL) labelled.Answer {
	p := page.Read(body, "text/html; charset=utf-8", u, page.Options{})
	defer p.Release()
	reading := understand.Read(&p, u)
	understood := reading.Insight(reading.Text(), "")
	answer := labelled.Answer{Text: reading.Text(), Class: understood.Class}
	if understood.Product != nil {
		answer.Product = *understood.Product
	}
	return answer
}

func withReadability(body []byte, u weburl.URL) labelled.Answer {
	var text strings.Builder
	if article, err := readability.FromReader(bytes.NewReader(body), u.NetURL()); err != nil || article.RenderText(&text) != nil {
		return labelled.Answer{}
	}
	return labelled.Answer{Text: text.String()}
}

func withTrafilatura(body []byte, u weburl.URL) labelled.Answer {
	result, err := trafilatura.Extract(bytes.NewReader(body), trafilatura.Options{OriginalURL: u.NetURL(), EnableFallback: true, ExcludeComments: true})
	if err != nil {
		return labelled.Answer{}
	}
	return labelled.Answer{Text: result.ContentText}
}
