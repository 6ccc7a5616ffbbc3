package doctext

import (
	"archive/zip"
	"bytes"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestADocumentsTextIsNeverMarkup(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	pieces := rapid.SampledFrom([]string{"a", " ", "1.", "2)", "#", "-", "---", "=", "*", "_", "`", "<b>", "[a](b)", "!", "&amp;", "|", `\`, ">", "~~", "+", ":", "\x00"})
	own := regexp.MustCompile(`</?(?:p|h2|ul|li|table|thead|tr|th)>`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
		var w writer
		w.Heading(2, text)
		w.Paragraph(text)
		w.Item(3, "", text)
		w.Table([][]string{{text}})
		var page bytes.Buffer
		require.NoError(t, markdown.Convert([]byte(w.markdown.String()), &page))
		require.Equal(t, clean(strings.Repeat(clean(text)+" ", 4)), clean(html.UnescapeString(own.ReplaceAllString(page.String(), " "))))
	})
}

func TestAnOfficeFileWithAlteredXMLGivesTextOrAVerdict(t *testing.T) {
	var files [][]string
	for _, name := range strings.Fields("tender.odt tender.docx prices.ods prices.xlsx talk.odp talk.pptx") {
		file := load(t, "testdata", name)
		archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		require.NoError(t, err)
		var parts []string
		for _, part := range archive.File {
			r, err := part.Open()
			require.NoError(t, err)
			content, err := io.ReadAll(r)
			require.NoError(t, err)
			if !strings.Contains(part.Name, "slideLayout") && !strings.HasSuffix(part.Name, ".png") {
				parts = append(parts, part.Name, string(content))
			}
		}
		files = append(files, parts)
	}
	value := regexp.MustCompile(`"[^"]{0,12}"`)
	rapid.Check(t, func(rt *rapid.T) {
		parts := append([]string(nil), rapid.SampledFrom(files).Draw(rt, "file")...)
		odd, every, seen := rapid.SampledFrom([]string{`""`, `"0"`, `"-1"`, `"11"`, `"99999999999"`}).Draw(rt, "value"), rapid.IntRange(2, 40).Draw(rt, "every"), 0
		for i := 1; i < len(parts); i += 2 {
			prolog, body, _ := strings.Cut(parts[i], "?>")
			parts[i] = prolog + "?>" + value.ReplaceAllStringFunc(body, func(old string) string {
				if seen++; seen%every == 0 {
					return odd
				}
				return old
			})
		}
		text, err := read(t, zipped(parts...))
		_, isVerdict := errors.AsType[*Error](err)
		require.True(rt, isVerdict || err == nil && text.Plain != "", "%v", err)
	})
}
