package website_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/fault"
)

var (
	shopFile = website.File{Path: `sites\shop.yaml`, Text: "# ours\nbase_url: https://shop.example\nmarkdown: true # for search\n"}
	newsFile = website.File{Path: "sites/x.json", Text: `{"name": "news", "base_url": "https://news.example"}`}
)

// apply prunes, and returns each change as its action and its website's name.
func (w *world) apply(files ...website.File) (said []string, plan website.Plan) {
	plan, err := w.store.Apply(w.Context(), website.Application{Tenant: w.tenant, Files: files, Prune: true})
	require.NoError(w, err)
	for _, c := range plan {
		said = append(said, string(c.Action)+" "+c.After.Name)
	}
	return said, plan
}

func TestApplyingChangesOnlyWhatDiffersAndTellsOfWhatItUndoes(t *testing.T) {
	w := newWorld(t)
	said, plan := w.apply(shopFile, newsFile)
	assert.Equal(t, []string{"create shop", "create news"}, said)
	shop := w.update(plan[0].After, website.Edit{Status: website.Paused})

	said, _ = w.apply(website.File{Path: "shop.yml", Text: strings.ReplaceAll(shopFile.Text, "\n", "\r\n")}, newsFile)
	assert.Equal(t, []string{"none shop", "none news"}, said)

	shop = w.update(shop, website.Edit{Config: `{"markdown": false, "base_url": "https://shop.example"}`})
	assert.Equal(t, strings.Replace(shopFile.Text, "true", "false", 1), shop.Text())
	_, plan = w.apply(shopFile, newsFile)
	assert.Equal(t, new(int32(1)), plan[0].EditedSince)
	assert.Equal(t, website.Paused, plan[0].After.Status)

	_, plan = w.apply(website.File{Path: "shop.yaml", Text: shopFile.Text + "# more\n"}, newsFile)
	assert.True(t, plan[0].TextOnly())
	assert.Nil(t, plan[0].EditedSince)
	assert.EqualValues(t, 4, plan[0].After.Version)
}

func TestARepairStaysUntilItsFileChanges(t *testing.T) {
	w := newWorld(t)
	_, plan := w.apply(shopFile)
	repaired := w.update(plan[0].After, website.Edit{Config: `{"markdown": false, "base_url": "https://shop.example"}`, Repair: true})
	for range 2 {
		said, plan := w.apply(shopFile)
		assert.Equal(t, []string{"none shop"}, said)
		assert.True(t, plan[0].KeepsRepair)
	}

	w.apply(newsFile)
	_, err := w.db.Exec(t.Context(), `UPDATE websites SET clearing = false`)
	require.NoError(t, err)
	_, plan = w.apply(shopFile, newsFile)
	assert.Equal(t, website.Restore, plan[0].Action)
	assert.Equal(t, repaired.Text(), plan[0].After.Text())

	changed := website.File{Path: shopFile.Path, Text: shopFile.Text + "documents: true\n"}
	_, plan = w.apply(changed, newsFile)
	assert.Equal(t, changed.Text, plan[0].After.Text())
	assert.Equal(t, new(int32(1)), plan[0].EditedSince)

	w.update(plan[0].After, website.Edit{Config: "base_url: https://shop.example"})
	said, _ := w.apply(changed, newsFile)
	assert.Equal(t, []string{"update shop", "none news"}, said, "a repair that was undone shields no later edit")
}

func TestARepairStaysOnAWebsiteThatWasStoredWithNoText(t *testing.T) {
	w := newWorld(t)
	shop := w.create(website.Edit{Config: newsFile.Text})
	_, err := w.db.Exec(t.Context(), `UPDATE websites SET config_text = ''; UPDATE website_versions SET config_text = ''`)
	require.NoError(t, err)
	shop.ConfigText = ""
	file := website.File{Path: "news.json", Text: shop.Text()}
	w.apply(file)
	w.update(shop, website.Edit{Config: `{"name": "news", "base_url": "https://news.example", "markdown": true}`, Repair: true})
	_, plan := w.apply(file)
	assert.True(t, plan[0].KeepsRepair)
}

func TestAFaultOrAnEditMeanwhileAppliesNothing(t *testing.T) {
	w := newWorld(t)
	shop := w.create(named("shop"))
	a := website.Application{Tenant: w.tenant, Files: []website.File{newsFile, shopFile, shopFile, {Path: "a.yaml", Text: "stepz: 1"}, {Path: "b.yaml", Text: "["}}}
	_, err := w.store.Apply(t.Context(), a)
	var faults fault.List
	require.ErrorAs(t, err, &faults)
	assert.Equal(t, []string{"files[2].name", "files[3].config.stepz", "files[3].base_url", "files[4].config"}, paths(faults))

	a.Files, a.DryRun = a.Files[:2], true
	plan, err := w.store.Apply(t.Context(), a)
	require.NoError(t, err)
	w.update(shop, website.Edit{Config: "documents: true"})
	a.Token, a.DryRun = plan.Token(), false
	_, err = w.store.Apply(t.Context(), a)
	require.ErrorIs(t, err, website.ErrStalePlan)

	_, err = w.store.Apply(t.Context(), website.Application{Tenant: w.tenant, Prune: true})
	require.ErrorAs(t, err, &faults)
	_, total, err := w.store.List(t.Context(), website.Filter{Tenant: w.tenant})
	require.NoError(t, err)
	assert.EqualValues(t, 1, total)
}

func TestAPrunedWebsiteComesBackUnlessItsDataWasDeleted(t *testing.T) {
	w := newWorld(t)
	found := named("found")
	found.DiscoveryMethod = website.FromHub
	w.create(found)
	shop := w.update(w.create(named("shop")), website.Edit{Status: website.Paused})
	said, _ := w.apply(newsFile)
	assert.Equal(t, []string{"create news", "prune shop"}, said)

	_, err := w.store.Apply(t.Context(), website.Application{Tenant: w.tenant, Files: []website.File{shopFile}})
	require.ErrorAs(t, err, new(*website.ClearingError))
	_, err = w.db.Exec(t.Context(), `UPDATE websites SET clearing = false`)
	require.NoError(t, err)
	said, plan := w.apply(shopFile)
	assert.Equal(t, []string{"restore shop", "prune news"}, said)
	assert.Equal(t, shop.ID, plan[0].After.ID)
	assert.Equal(t, website.Paused, plan[0].After.Status)

	require.NoError(t, w.store.Delete(t.Context(), w.tenant, plan[1].After.ID, true))
	require.NoError(t, w.store.Delete(t.Context(), w.tenant, shop.ID, false))
	said, _ = w.apply(shopFile, newsFile)
	assert.Equal(t, []string{"create shop", "create news"}, said)
}

func TestAnIDOutranksANameAndAPresentWebsiteADeletedOne(t *testing.T) {
	w := newWorld(t)
	called := func(name string) website.Website {
		return w.create(website.Edit{Name: &name, BaseURL: new("https://site.example")})
	}
	old, gone := called("shop"), called("gone")
	for _, site := range []website.Website{old, gone} {
		require.NoError(t, w.store.Delete(t.Context(), w.tenant, site.ID, false))
	}
	shop, odd := called("shop"), called(uuid.NewString())
	called(shop.ID.String())

	found, err := w.store.Resolve(t.Context(), w.tenant, []string{"shop", "gone", odd.Name, shop.ID.String(), "Shop", "a\x00\xff"})
	require.NoError(t, err)
	ids := map[string]uuid.UUID{}
	for _, site := range found {
		ids[site.Given] = site.ID
	}
	assert.Equal(t, map[string]uuid.UUID{"shop": shop.ID, "gone": gone.ID, odd.Name: odd.ID, shop.ID.String(): shop.ID}, ids)
}
