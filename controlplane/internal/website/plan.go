package website

// This file decides what a set of files changes.

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
)

// File is a config that is kept outside Trawl.
type File struct{ Path, Text string }

// Action is what applying does to one website.
type Action string

// Restore brings back a website that was pruned.
const (
	None    Action = "none"
	Create  Action = "create"
	Update  Action = "update"
	Restore Action = "restore"
	Prune   Action = "prune"
)

// Change is an action, with the website on either side of it.
type Change struct {
	Action        Action
	Path          string
	Before, After Website
	// EditedSince is the version that was last applied, if the change undoes a later one.
	EditedSince *int32
	// KeepsRepair is set if the config stays unlike its file, which has not changed since before a repair.
	KeepsRepair bool

	edit Edit
}

// TextOnly reports whether the change is an update of comments or layout alone.
func (c Change) TextOnly() bool { return c.Action == Update && c.After.runsAs(c.Before) }

// Plan is a change for each file, and then one for each website to prune.
type Plan []Change

// Token differs between two plans that would not do the same.
func (p Plan) Token() string {
	sum := sha256.New()
	for _, c := range p {
		if c.Action == Create {
			c.Before.ID = uuid.Nil
		}
		fmt.Fprintf(sum, "%s %s %d %q %q\n", c.Action, c.Before.ID, c.Before.Version, c.After.Name, c.After.ConfigText)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// stored is a website with what applying has noted of it.
type stored struct {
	Website
	// EditedSince is the version that was last applied, if it is unlike the present one.
	EditedSince *int32
	// PrunedFrom is set if it can be restored.
	PrunedFrom *Status
	// BeforeRepair has the config that was last applied, if a repair has been saved since.
	BeforeRepair *Version
}

// plan is given the tenant's websites with, for each name, the one that has it or last had it.
func plan(tenant uuid.UUID, files []File, sites []stored, prune bool) (changes Plan, faults fault.List) {
	byName, paths := map[string]stored{}, map[string]string{}
	for _, site := range sites {
		byName[site.Name] = site
	}
	for i, file := range files {
		var own fault.List
		if flow := config.ParseWorkflow([]byte(file.Text), "config", &own); flow != nil {
			name := cmp.Or(strings.TrimSpace(flow.Name), stem(file.Path))
			edit := Edit{Name: &name, Config: file.Text, Verbatim: true}
			if flow.BaseURL != "" {
				edit.BaseURL = &flow.BaseURL
			}
			change, err := planFile(tenant, edit, byName[name])
			change.Path = file.Path
			changes = append(changes, change)
			own, _ = errors.AsType[fault.List](err)
			if other, taken := paths[name]; taken {
				own.Add("name", "%s names the website %q too; give each file a name of its own", other, name)
			}
			paths[name] = file.Path
		}
		faults.Nest(fault.Index("files", i), own)
	}
	for _, site := range sites {
		if _, named := paths[site.Name]; prune && !named && site.Status != Deleted && site.DiscoveryMethod == Manual {
			after := site.Website
			after.Status = Deleted
			changes = append(changes, Change{Action: Prune, Before: site.Website, After: after})
		}
	}
	return changes, faults
}

func planFile(tenant uuid.UUID, edit Edit, site stored) (c Change, err error) {
	c = Change{Action: Update, Before: site.Website, EditedSince: site.EditedSince}
	if site.PrunedFrom != nil {
		c.Action, edit.Status = Restore, *site.PrunedFrom
	} else if site.ID == uuid.Nil || site.Status == Deleted {
		c = Change{Action: Create, Before: newWebsite(tenant, Manual)}
	}
	switch {
	case c.Action == Create:
	case sameFile(edit.Config, site.Text()):
		edit.Config = site.Text()
	case site.BeforeRepair != nil && sameFile(edit.Config, site.BeforeRepair.Text()):
		// Otherwise a scheduled apply and "heal: apply" would undo each other for ever.
		edit.Config, edit.BaseURL, c.KeepsRepair = site.Text(), nil, true
	}
	c.edit = edit
	if c.After, _, err = edit.apply(c.Before); c.After.Version == c.Before.Version {
		if c.EditedSince = nil; c.Action == Update {
			c.Action = None
		}
	}
	return c, err
}

// sameFile allows for a checkout on Windows, which has other line ends.
func sameFile(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

// stem takes a path from any system.
func stem(file string) string {
	base := file[strings.LastIndexAny(file, `/\`)+1:]
	return strings.TrimSpace(strings.TrimSuffix(base, path.Ext(base)))
}
