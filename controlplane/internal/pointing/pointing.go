// Package pointing edits a config by what its user points at, and shows what it then gives.
//
// Nothing is kept between calls: the config's text is all of the state. The rows are read from that
// text by the code that a job runs, so a crawl gives what was shown.
package pointing

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/website/rewrite"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

// maxPlaces bounds an edit's places, each of which may be on a page of its own.
const maxPlaces = 8

// Request has a URL to learn, or else a Config.
type Request struct {
	URL, Method string
	Config      string
	Edit        *Edit
	// Page is the one to show: 0 for the first step's, or else the number of an item, from 1.
	Page int
	// Known is the digest of a page whose nodes and styles are not wanted.
	Known string
}

// Edit is one change. Its action says which of the other fields count.
type Edit struct {
	Action string
	// Places has the latest last.
	Places       []Place
	Column, Name string
	Type         string
	Many         bool
}

// Place is a node of a page, as that was when it had the digest.
type Place struct {
	Page   int
	Digest string
	Node   int32
}

// actions holds each edit with the number of places that it needs.
var actions = map[string]struct {
	apply  func(*editor, context.Context) error
	places int
}{
	"add":         {(*editor).add, 1},
	"correct":     {(*editor).correct, 1},
	"rename":      {(*editor).rename, 0},
	"retype":      {(*editor).retype, 0},
	"remove":      {(*editor).remove, 0},
	"set_rows":    {(*editor).setRows, 2},
	"one_row":     {(*editor).oneRow, 0},
	"open_items":  {(*editor).openItems, 0},
	"close_items": {(*editor).closeItems, 0},
	"set_pager":   {(*editor).setPager, 1},
	"drop_pager":  {(*editor).dropPager, 0},
}

func (r Request) check() error {
	var faults fault.List
	if (r.URL == "") == (r.Config == "") {
		faults.Add("url", "give either a url or a config_text")
	}
	if r.Edit == nil {
		return faults.Err()
	}
	if action, ok := actions[r.Edit.Action]; !ok {
		faults.Add("edit.action", "there is no action %q", r.Edit.Action)
	} else if n := len(r.Edit.Places); n < action.places || n > maxPlaces {
		faults.Add("edit.places", "%s takes from %d to %d places, and has %d", r.Edit.Action, action.places, maxPlaces, n)
	}
	return faults.Err()
}

// Point fails with a fault.List if the request is wrong or its edit cannot be made, and with a
// *learn.FetchError if the first page cannot be had. It asks site for a page more than once.
func Point(ctx context.Context, site sample.Site, req Request) (_ Result, err error) {
	if err := req.check(); err != nil {
		return Result{}, err
	}
	text, warnings := req.Config, []string(nil)
	if text == "" {
		if text, warnings, err = start(ctx, site, req); err != nil {
			return Result{}, err
		}
	}
	wanted := []int{req.Page}
	if req.Edit != nil {
		for _, place := range req.Edit.Places {
			wanted = append(wanted, place.Page)
		}
	}
	s, err := openSheet(ctx, site, text, wanted)
	if err != nil {
		return Result{}, err
	}
	e := &editor{sheet: s, value: object(config.ToJSON([]byte(text)))}
	if req.Edit != nil {
		e.Edit = *req.Edit
		if err := e.findPlaces(); err != nil {
			return Result{}, err
		} else if err := actions[e.Action].apply(e, ctx); err != nil {
			return Result{}, cmp.Or(ctx.Err(), err)
		} else if s, err = openSheet(ctx, site, rewrite.Into(text, string(e.value)), wanted); err != nil {
			return Result{}, err
		}
	}
	result := s.result(ctx, req.Page, req.Known)
	result.Edited, result.Warnings = e.Column, slices.Concat(warnings, e.warnings, result.Warnings)
	return result, ctx.Err() // selectors that were cut short have found too little
}

// headComment is what learning says of a whole config. It speaks of commands, and the first edit may outdate it.
var headComment = regexp.MustCompile(`^(?:#.*\n)+`)

// start learns a config. For a page on which nothing is found, it writes one with no columns.
func start(ctx context.Context, site sample.Site, req Request) (text string, doubts []string, _ error) {
	learned, err := learn.Learn(ctx, site, learn.Request{URL: req.URL, Method: req.Method})
	if err != nil {
		return "", nil, err
	}
	// Advice to give examples is for those who cannot point.
	doubts = slices.DeleteFunc(learned.Doubts, func(doubt string) bool { return strings.Contains(doubt, " an example") })
	if learned.Config != "" {
		return headComment.ReplaceAllString(learned.Config, ""), doubts, nil
	}
	seed, err := weburl.ParseTypedRouted(req.URL)
	text = fmt.Sprintf("name: %s\nbase_url: %s\nsteps:\n  - name: page\n    type: scrape\n    method: %s\n    config:\n      url: ${variables.seed_url}\n",
		draft.JSON(seed.Hostname()), draft.JSON(draft.Literal(seed.String())), cmp.Or(req.Method, config.MethodAuto))
	return text, doubts, err
}
