package catalogdemo

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Tour is the demo's commands.
type Tour struct {
	World *World
	// Examples is the folder of the configs.
	Examples string
	// Trawl runs a command against a trawl up that has the world's Env, and returns its standard output.
	Trawl func(args ...string) (string, error)
}

// discoverers are the world's sites that have a config of their name, and what that calls them.
var discoverers = []struct{ site, name string }{{"competition", "Northern Spirits Challenge"}, {"hub", "Distillery Index"}}

// Describe stores the competition and the hub as websites.
func (t Tour) Describe() error {
	for _, d := range discoverers {
		if _, err := t.Trawl("websites", "create", filepath.Join(t.Examples, d.site+".yaml"), "--base-url", t.World.URL(d.site)); err != nil {
			return err
		}
	}
	return nil
}

// Discover runs both, and then the websites that the hub has led to.
func (t Tour) Discover() error {
	for _, d := range discoverers {
		if err := t.crawl(d.name); err != nil {
			return err
		}
	}
	var hub struct {
		Brands []struct {
			Website string `json:"website_id"`
		} `json:"brands"`
	}
	report, err := t.Trawl("jobs", "discovery", "last", "--json")
	if err != nil {
		return err
	} else if err := json.Unmarshal([]byte(report), &hub); err != nil {
		return fmt.Errorf("read the hub's brands: %w", err)
	}
	for _, brand := range hub.Brands {
		if brand.Website != "" {
			if err := t.crawl(brand.Website); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t Tour) crawl(website string) error {
	if _, err := t.Trawl("websites", "trigger", website, "--quiet", "--output", os.DevNull); err != nil {
		return err
	}
	_, err := t.Trawl("jobs", "discovery", "last", "--wait")
	return err
}

// Show prints the products, the first of them in full, and the bill.
func (t Tour) Show() error {
	var list struct{ Items [1]struct{ Name string } }
	listed, err := t.Trawl("products", "list", "--json")
	if err != nil {
		return err
	} else if err := json.Unmarshal([]byte(listed), &list); err != nil {
		return fmt.Errorf("read the products: %w", err)
	}
	for _, args := range [][]string{{"products", "list"}, {"products", "show", list.Items[0].Name}, {"costs"}} {
		if _, err := t.Trawl(args...); err != nil {
			return err
		}
	}
	return nil
}
