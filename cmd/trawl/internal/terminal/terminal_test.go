package terminal

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEscapeSpellsOutWhatATerminalWouldActOn(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"caf\u00e9 \\ 'tea'": "caf\u00e9 \\ 'tea'",
		"\x1b[2Jgone\a":      `\x1b[2Jgone\a`,
		"one\r\ntwo":         `one\r\ntwo`,
		"\u009b31m":          `\u009b31m`,
		"\u202egnp.exe":      `\u202egnp.exe`,
		"\x9b31m":            "\uFFFD31m",
	} {
		assert.Equal(t, want, Escape(text))
	}
}

func TestEscapedTextHoldsNoControlCharacter(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		escaped := Escape(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		require.True(t, utf8.ValidString(escaped))
		require.False(t, strings.ContainsFunc(escaped, unicode.IsControl))
		require.Equal(t, escaped, Escape(escaped))
	})
}

func TestEscapedJSONKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\x7f\u009b\u202e"
		line, err := json.Marshal(text)
		require.NoError(t, err)

		escaped := EscapeJSON(line)
		require.False(t, strings.ContainsFunc(string(escaped), isUnsafe))
		var decoded string
		require.NoError(t, json.Unmarshal(escaped, &decoded))
		require.Equal(t, text, decoded)
	})
}

func TestMessagesGoAboveAStatusLineThatNeverWraps(t *testing.T) {
	t.Parallel()
	var screen strings.Builder
	console := &Console{w: &screen, width: func() int { return 10 }}
	console.SetStatus("12 stored, 3 waiting")
	console.Printf("warning")
	console.SetStatus("")
	assert.Equal(t, eraseLine+"12 store…"+eraseLine+"warning\n12 store…"+eraseLine, screen.String())
}

func TestARedirectedConsoleGetsPlainLinesOnly(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	console := NewConsole(&file)
	console.SetStatus("12 stored")
	console.Printf("title: %s", "a\nforged line")
	assert.Equal(t, "title: a\\nforged line\n", file.String())
}

func TestACellCannotBreakItsTable(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"URL   TITLE", `a\tb  c\nd`}, Table([][]string{{"URL", "TITLE"}, {"a\tb", "c\nd"}}))
}

func TestShellQuoteLeavesPlainWordsAlone(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "/var/lib/trawl", ShellQuote("/var/lib/trawl"))
	assert.Equal(t, `'it'\''s $HOME'`, ShellQuote("it's $HOME"))
}
