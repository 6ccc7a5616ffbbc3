package discovery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

// checkCandidates makes a website of each brand's first good candidate, once all have been fetched.
func (t *turn) checkCandidates(ctx context.Context) (did bool, err error) {
	if t.job.OpenTasks > 0 {
		return false, nil
	}
	checking, err := t.brands(ctx, `state = 'checking'`)
	for _, b := range checking {
		if err := t.settle(ctx, b); err != nil {
			return false, fmt.Errorf("brand %q: %w", b.Name, err)
		}
	}
	return len(checking) > 0, err
}

func (t *turn) settle(ctx context.Context, b brand) error {
	for _, candidate := range b.Candidates {
		home, flaw, err := t.check(ctx, b, weburl.MustParse(candidate))
		if err != nil {
			return err
		} else if flaw != "" {
			b.passOver(flaw)
			continue
		}
		id, state, err := t.adopt(ctx, b.Name, home)
		if faults, refused := errors.AsType[fault.List](err); refused {
			b.passOver(fmt.Sprintf("%s could not be made a website: %v", home.Host(), faults))
			continue
		}
		t.move(b, state)
		t.batch.Queue(`UPDATE brands SET website_id = $2 WHERE num = $1`, b.Num, id)
		return err
	}
	t.giveUpOrSearch(b)
	return nil
}

// check returns where a candidate led, and why that is not the brand's site, if it is not.
func (t *turn) check(ctx context.Context, b brand, candidate weburl.URL) (home weburl.URL, flaw string, err error) {
	fate, err := t.Frontier.Explain(ctx, t.job, candidate)
	if err != nil || fate.PageID == nil {
		return home, fmt.Sprintf("%s gave no page (%s)", candidate.Host(), cmp.Or(fate.Detail, string(fate.Reason))), err
	}
	page, err := t.Records.Record(ctx, t.job.TenantID, *fate.PageID)
	if err != nil {
		return home, "", err
	}
	if home, err = weburl.Parse(page.FinalURL); err != nil || t.disowned(home) != "" {
		return home, t.disowned(home), err
	}
	// A shop's home page names many brands, so for a search's result the text alone will not do.
	words := t.vocabulary
	switch inText := words.Mentions(page.Content, b.Name); {
	case words.Mentions(page.Title, b.Name), inText && (!b.Searched || words.InHost(home.Hostname(), b.Name)):
		return home, "", nil
	case inText:
		return home, home.Host() + " names the brand, but neither in its title nor in its domain", nil
	}
	return home, home.Host() + " does not name the brand", nil
}

// adopt returns the tenant's website on a site, which it makes if there is none. One that a hub
// made and a user deleted is not made again.
func (t *turn) adopt(ctx context.Context, brand string, home weburl.URL) (id uuid.UUID, state string, err error) {
	type stored struct {
		ID      uuid.UUID
		BaseURL string
	}
	sites, err := database.All[stored](ctx, t.tx, `SELECT id, base_url FROM websites WHERE tenant_id = $1 AND (status <> 'deleted' OR discovery_method = $2)
		ORDER BY status = 'deleted', created_at`, t.job.TenantID, website.FromHub)
	if err != nil {
		return id, "", err
	}
	for _, site := range sites {
		if u, err := weburl.ParseTypedRouted(site.BaseURL); err == nil && siteOf(u) == siteOf(home) {
			return site.ID, "known", nil
		}
	}

	config, err := json.Marshal(t.config.FoundSite())
	if err != nil {
		return id, "", err
	}
	name := strings.Join(strings.FieldsFunc(brand, unicode.IsControl), " ")
	edit := website.Edit{Name: &name, BaseURL: new(homeOf(home)), Config: string(config), DiscoveryMethod: website.FromHub}
	site, err := t.Websites.Create(ctx, t.job.TenantID, edit)
	if _, taken := errors.AsType[fault.List](err); taken {
		name = fmt.Sprintf("%s (%.50s)", name, siteOf(home))
		site, err = t.Websites.Create(ctx, t.job.TenantID, edit)
	}
	return site.ID, "created", err
}
