package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

//go:embed fields.yaml
var fieldsConfig []byte

// fields are a page's five values without white space, since Trawl parts the texts of two blocks and goquery does not.
type fields [5]string

// readFields returns, by URL, the fields in a crawler's output.
func readFields(path string) (map[string]fields, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	byURL := map[string]fields{}
	for lines := json.NewDecoder(file); lines.More(); {
		var line struct {
			URL      string
			Metadata struct {
				Heading, Description, Summary, Example string
				Sections                               []string
			}
		}
		if err := lines.Decode(&line); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		m := line.Metadata
		values := fields{m.Heading, m.Description, m.Summary, m.Example, strings.Join(m.Sections, "|")}
		for i, value := range values {
			values[i] = strings.Join(strings.Fields(value), "")
		}
		byURL[line.URL] = values
	}
	return byURL, nil
}

// compareFields fails unless Trawl has the peer's values for each of the peer's pages.
func compareFields(trawl, peer map[string]fields) error {
	var differ []string
	for url, want := range peer {
		if got, ok := trawl[url]; !ok || got != want {
			differ = append(differ, url)
		}
	}
	if len(differ) == 0 {
		return nil
	}
	first := slices.Min(differ)
	return fmt.Errorf("trawl lacks the peer's values for %d pages; for %s it has %.100q, not %.100q", len(differ), first, trawl[first], peer[first])
}
