package selector

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestANameWithAColonIsOfferedWithAPipe(t *testing.T) {
	assert.ErrorContains(t, CheckCSS("item:first-child > media:content"), `write "item:first-child > media|content"`)
	assert.NotContains(t, CheckCSS("li:eq(2)").Error(), "|")
}

func TestWhatABrowserRefusesIsRefusedForIt(t *testing.T) {
	for _, source := range []string{"> td", "a, + b", "dc|x", "a:not(dc|x)", "[xml|lang]"} {
		assert.NoError(t, CheckCSS(source))
		assert.ErrorContains(t, CheckBrowserCSS(source), "a browser refuses", source)
	}
	for _, source := range []string{"", "tr:has(> td)", "*|a", "[lang|=en]", `[title="a|b"]`, `dc\:x`, ":scope > body"} {
		assert.NoError(t, CheckBrowserCSS(source), source)
	}
}

func TestANameMatchesInAnyCaseAndNamespace(t *testing.T) {
	page := tree(t, `<P>a</P><my-tag>b</my-tag><svg><a>c</a><foreignObject>d</foreignObject></svg><a>e</a>`)
	for source, want := range map[string]string{
		"P": "a", "body > p": "a", "MY-tag": "b", "a": "ce", "*|a": "ce", "foreignobject": "d", "foreignObject": "d", "p, a": "ace", "pre": "",
	} {
		compiled, err := CompileCSS(source)
		require.NoError(t, err)
		assert.Equal(t, want, compiled.Find(page).Text(), source)
	}
}
