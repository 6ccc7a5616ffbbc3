package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

func TestAMinusBeforeAWordOfASearchIsNoFlag(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"search|kettle|-steel|--json|-hot":     "search|kettle| -steel|--json| -hot",
		"search|--cursor|-abc|--limit=1|-x|a":  "search|--cursor|-abc|--limit=1| -x|a",
		"search|--data|-dir|tea|-h":            "search|--data|-dir|tea|-h",
		"search|tea|-json|-help|-green tea":    "search|tea|-json|-help|-green tea",
		`search|tea|-"green tea"`:              `search|tea| -"green tea"`,
		"crawl|https://shop.example|-ofile.db": "crawl|https://shop.example|-ofile.db",
	} {
		root := newRootCommand(terminal.NewConsole(io.Discard))
		assert.Equal(t, want, strings.Join(shieldExclusions(root, strings.Split(typed, "|")), "|"))
	}
}
