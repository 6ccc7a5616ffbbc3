package pointing

import (
	"context"
	"slices"

	"github.com/trawl/trawl/controlplane/internal/pointing/inert"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxLinked stylesheets are fetched, within styleTime seconds. Each takes one of the site's turns.
	maxLinked, styleTime = 6, 6
	maxStyleBytes        = 3 << 20
)

// styles returns a page's stylesheets. It fetches only those of the page's own site and port, so a page
// cannot send Trawl elsewhere, and does without any that it cannot get.
func (s *sheet) styles(ctx context.Context, pg *page) (styles []string) {
	var tasks []workflow.Task
	for _, style := range pg.view.Styles {
		u, ok := pg.doc.Link(style.Href)
		if ok && style.Media != "print" && isBeside(u, pg.Answer.URL) && len(tasks) < maxLinked &&
			!slices.ContainsFunc(tasks, func(t workflow.Task) bool { return t.URL == u }) {
			tasks = append(tasks, workflow.Task{URL: u})
		}
	}
	job := *s.job
	job.Steps = []config.Step{{Name: "style", Type: config.StepScrape, Method: config.MethodHTTP, Config: config.StepConfig{URL: job.Steps[0].Config.URL}}}
	results, _ := s.site.Answers(ctx, impatient(&job, styleTime), tasks)
	linked := map[weburl.URL]string{}
	for _, result := range results {
		linked[result.Task.URL] = string(result.Answer.Text)
	}
	left := maxStyleBytes
	for _, style := range pg.view.Styles {
		if u, ok := pg.doc.Link(style.Href); ok {
			style.Text = linked[u]
		}
		if size := len(style.Text); 0 < size && size <= left {
			styles, left = append(styles, inert.CSS(style.Text, style.Media)), left-size
		}
	}
	return styles
}

func isBeside(a, b weburl.URL) bool {
	return a.Site() == b.Site() && a.NetURL().Port() == b.NetURL().Port()
}
