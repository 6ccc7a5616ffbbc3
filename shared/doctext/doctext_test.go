package doctext

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reader is shared, so that the engine is compiled once, and each test shows that those before left it fit.
var reader Reader

func read(t *testing.T, file []byte) (Text, error) {
	t.Helper()
	return reader.Read(t.Context(), bytes.NewReader(file), int64(len(file)))
}

func load(t *testing.T, path ...string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return file
}

func reasonOf(err error) Reason {
	if verdict, ok := errors.AsType[*Error](err); ok {
		return verdict.Reason
	}
	return Reason(fmt.Sprint(err))
}

// zipped takes names and contents in turn.
func zipped(parts ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		w, _ := archive.Create(parts[i])
		_, _ = io.WriteString(w, parts[i+1])
	}
	_ = archive.Close()
	return file.Bytes()
}

func openDocument(kind, body string) []byte {
	return zipped("content.xml", "<document><body><"+kind+">"+body+"</"+kind+"></body></document>")
}

const rootRelations = `<Relationships><Relationship Id="1" Type="x/officeDocument" Target="/main.xml"/></Relationships>`

func wordFile(body string) []byte {
	return zipped("_rels/.rels", rootRelations, "main.xml", "<document><body>"+body+"</body></document>")
}

// pdfOf has pages that all show one content stream, which is its piece so many times.
func pdfOf(pages int, piece string, times int) []byte {
	var stream, file bytes.Buffer
	packer := zlib.NewWriter(&stream)
	for range times {
		_, _ = io.WriteString(packer, piece)
	}
	_ = packer.Close()
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", fmt.Sprintf("<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream", stream.Len(), &stream)}
	var kids strings.Builder
	for range pages {
		objects = append(objects, "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>")
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", pages, &kids)
	file.WriteString("%PDF-1.4\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file.Bytes(), "%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF", index, len(objects)+1, file.Len())
}

func printedLines(lines ...string) string {
	return "BT /F 12 Tf 14 TL 50 700 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET\n"
}

func TestABrokenWordIsMendedAndACompoundKeepsItsHyphen(t *testing.T) {
	text, err := read(t, pdfOf(1, printedLines("A well-known depart-", "ment is also well-", "known to the anti-", "Roman party."), 1))
	require.NoError(t, err)
	assert.Equal(t, "A well-known department\nis also well-known\nto the anti-Roman\nparty.", text.Plain)
}

func TestAFileWithNoTextToGiveSaysWhy(t *testing.T) {
	docx, page := load(t, "testdata/tender.docx"), printedLines("Words")
	cell := `<table-cell number-columns-repeated="%d"><p>x</p></table-cell>`
	repeated := func(rows, columns int) []byte {
		return openDocument("spreadsheet", fmt.Sprintf(`<table><table-row number-rows-repeated="%d">`+cell+`</table-row></table>`, rows, columns))
	}
	for name, c := range map[string]struct {
		file []byte
		want Reason
	}{
		"empty":           {nil, Unsupported},
		"a page":          {[]byte("<html>Not found</html>"), Unsupported},
		"an archive":      {zipped("a.pdf", "%PDF-1.4"), Unsupported},
		"a .doc":          {[]byte("\xD0\xCF\x11\xE0" + strings.Repeat("\x00", 1020)), Unsupported},
		"a drawing":       {pdfOf(2, "0 0 99 99 re f", 1), NoText},
		"a blank DOCX":    {wordFile("<p/>"), NoText},
		"a locked DOCX":   {[]byte("\xD0\xCF\x11\xE0" + strings.Repeat("\x00", 636) + strings.Join(strings.Split("EncryptedPackage", ""), "\x00") + strings.Repeat("\x00", 200)), Locked},
		"a locked ODT":    {zipped("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>", "content.xml", "\x01"), Locked},
		"half a PDF":      {pdfOf(1, page, 1)[:60], Damaged},
		"half a DOCX":     {docx[:len(docx)/2], Damaged},
		"an entity":       {zipped("content.xml", `<!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><d><body><text><p>&b;</p></text></body></d>`), Damaged},
		"deep nesting":    {wordFile(strings.Repeat("<tbl><tr><tc>", 100_000)), Damaged},
		"a wide repeat":   {repeated(1, 1<<40), Damaged},
		"a long repeat":   {repeated(1<<40, 1000), TooLarge},
		"a large repeat":  {repeated(1_000_000, 1), TooMuchMemory},
		"a long tag":      {wordFile("<p " + strings.Repeat(`a="" `, 1<<19) + "/>"), TooMuchMemory},
		"many pages":      {pdfOf(MaxPages+1, page, 1), TooManyPages},
		"many slides":     {openDocument("presentation", strings.Repeat("<page/>", MaxPages+1)), TooManyPages},
		"a flood of text": {openDocument("text", strings.Repeat("<p>"+strings.Repeat("x", 1<<19)+"</p>", 18)), TooMuchText},
	} {
		_, err := read(t, c.file)
		assert.Equal(t, c.want, reasonOf(err), name)
	}
}

func TestRepeatsAreSpelledOutUnlessTheyAreEmpty(t *testing.T) {
	gap := `<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>`
	text, err := read(t, openDocument("spreadsheet", `<table name="S">`+gap+`<table-row number-rows-repeated="2"><table-cell number-columns-repeated="900"/><table-cell number-columns-repeated="2"><p>a<s c="999999999"/>b</p></table-cell></table-row>`+gap+`</table>`))
	require.NoError(t, err)
	assert.Equal(t, "S\na b\ta b\na b\ta b", text.Plain)
}

func TestWordsOwnMarkupIsRead(t *testing.T) {
	text, err := read(t, wordFile(`<sdt><sdtContent><p><pPr><tabs><tab/></tabs><rPr><del/></rPr></pPr><r><instrText>PAGE</instrText></r>`+
		`<moveFrom><r><t>old</t></r></moveFrom><hyperlink><r><t>e</t><noBreakHyphen/><t>mail</t></r></hyperlink><r><rPr><vanish/></rPr><t>hidden</t></r><r><br/><t>us</t></r></p></sdtContent></sdt>`+
		`<tbl><tr><trPr><del/></trPr><tc><p><r><t>cut</t></r></p></tc></tr><tr><tc><tbl><tr><tc><p><r><t>inner</t></r></p></tc></tr></tbl></tc><tc><p><r><t>outer</t></r></p></tc></tr></tbl>`))
	require.NoError(t, err)
	assert.Equal(t, "e-mail\nus\ninner\touter", text.Plain)
}

// watched calls seen at each read.
type watched struct {
	io.ReaderAt
	seen func(at int64) error
}

func (w watched) ReadAt(p []byte, at int64) (int, error) {
	if err := w.seen(at); err != nil {
		return 0, err
	}
	return w.ReaderAt.ReadAt(p, at)
}

func TestACancellationOrAFailingSourceIsNoVerdictOnTheFile(t *testing.T) {
	for _, file := range [][]byte{pdfOf(50, printedLines("Words"), 1), load(t, "testdata/tender.docx")} {
		for _, want := range []error{context.Canceled, os.ErrPermission} {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := reader.Read(ctx, watched{bytes.NewReader(file), func(at int64) error {
				if at > 0 && errors.Is(want, context.Canceled) {
					cancel()
				} else if at > 0 {
					return want
				}
				return nil
			}}, int64(len(file)))
			cancel()
			assert.ErrorIs(t, err, want)
		}
	}
}

func TestASlowFileIsStoppedAndTheNextAreRead(t *testing.T) {
	reader.maxTime = 100 * time.Millisecond
	_, err := read(t, pdfOf(MaxPages, strings.Repeat("q Q ", 1000), 1000))
	reader.maxTime = 0
	assert.Equal(t, TooSlow, reasonOf(err))

	var readers sync.WaitGroup
	for i := range 3 * atOnce {
		readers.Go(func() {
			text, err := read(t, pdfOf(1, printedLines(fmt.Sprint("File ", i)), 1))
			assert.NoError(t, err)
			assert.Equal(t, fmt.Sprint("File ", i), text.Plain)
		})
	}
	readers.Wait()
}

func TestOnlyAPDFStartsTheEngine(t *testing.T) {
	var fresh Reader
	file := load(t, "testdata/tender.odt")
	_, err := fresh.Read(t.Context(), bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	assert.Nil(t, fresh.pdf.started)
	assert.NoError(t, fresh.Close())
}

func TestOnlyAHeadingAtTheTopIsTheTitle(t *testing.T) {
	for body, want := range map[string]string{
		"<p>Draft</p><h>Rules</h>": "Rules",
		"<p>Rules</p><p>Scope " + strings.Repeat(". ", maxTitle) + "</p><h>Scope</h>": "Rules",
	} {
		text, err := read(t, openDocument("text", body))
		require.NoError(t, err)
		assert.Equal(t, want, text.Title)
	}
}
