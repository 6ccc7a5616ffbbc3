package api

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
	"github.com/trawl/trawl/controlplane/internal/pointing"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// Point implements LearnService. It counts as a fetch only if it needs a page that is not kept.
func (s *LearnService) Point(ctx context.Context, req *trawlv1.PointRequest) (*trawlv1.PointResponse, error) {
	caller := callerOf(ctx)
	site := sample.Reusing{
		Site: s.callersSite(ctx), Recent: s.Recent, Owner: fmt.Sprint(caller.Tenant, caller.Scope, caller.Local, caller.Agent),
		Admit: sync.OnceValue(func() error { return admitFetch(ctx, s.Site.Runner.Frontier, s.Limiter) }),
	}
	if req.Fresh || req.Url != "" {
		site.Since = time.Now()
	}
	var result pointing.Result
	err := s.Pool.Run(ctx, site, func(ctx context.Context, site sample.Site) (err error) {
		result, err = pointing.Point(ctx, site, readPointRequest(req))
		return err
	})
	if err != nil {
		return nil, learningFailure(err)
	}
	return pointedMessage(result), nil
}

func readPointRequest(req *trawlv1.PointRequest) pointing.Request {
	request := pointing.Request{URL: req.Url, Method: req.Method, Config: req.ConfigText, Page: int(req.Page), Known: req.KnownDigest}
	if e := req.Edit; e != nil {
		request.Edit = &pointing.Edit{Action: e.Action, Column: e.Column, Name: e.Name, Type: e.Type, Many: e.Many}
		for _, p := range e.Places {
			request.Edit.Places = append(request.Edit.Places, pointing.Place{Page: int(p.Page), Digest: p.Digest, Node: p.Node})
		}
	}
	return request
}

func pointedMessage(r pointing.Result) *trawlv1.PointResponse {
	res := &trawlv1.PointResponse{
		ConfigText: r.Config, Name: r.Name, BaseUrl: r.BaseURL, RowCount: int32(r.RowCount), IsList: r.IsList, HasLinks: r.HasLinks,
		OpensItems: r.OpensItems, Page: shownMessage(r.Page), EditedColumn: r.Edited, Warnings: r.Warnings,
	}
	for _, c := range r.Columns {
		column := &trawlv1.PointedColumn{Name: c.Name, Type: c.Type, Many: c.Many, FromItem: c.FromItem, Doubt: c.Doubt, Nodes: c.Nodes}
		if c.Field != "" {
			column.Field = &c.Field
		}
		res.Columns = append(res.Columns, column)
	}
	for _, row := range r.Rows {
		res.Rows = append(res.Rows, &trawlv1.PointedRow{Values: row.Values, Page: int32(row.Page), Unopened: row.Unopened})
	}
	if p := r.Pager; p != nil {
		res.Pager = &trawlv1.PointedPager{Type: p.Type, Selector: p.Selector, NextClick: p.Click, Nodes: p.Nodes}
		if !p.Next.IsZero() {
			res.Pager.NextUrl = p.Next.String()
		}
	}
	return res
}

func shownMessage(p pointing.Shown) *trawlv1.ShownPage {
	page := &trawlv1.ShownPage{Number: int32(p.Number), Url: p.URL.String(), Kind: "html", Failure: p.Failure, Digest: p.Digest, Styles: p.Styles, Items: p.Items}
	if p.Failure != "" {
		page.Kind = "failed"
	} else if p.Digest == "" {
		page.Kind = "data"
	}
	for _, n := range p.Nodes {
		node := &trawlv1.ShownNode{Parent: n.Parent, Tag: n.Tag, Text: n.Text}
		for _, a := range n.Attributes {
			node.Attributes = append(node.Attributes, &trawlv1.ShownAttribute{Name: a.Key, Value: a.Val})
		}
		page.Nodes = append(page.Nodes, node)
	}
	return page
}
