package charset_test

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/functions/internal/html/charset"
	"github.com/trawl/trawl/shared/test/corpus"
)

func TestTextSurvivesEveryWayOfDeclaringItsCharset(t *testing.T) {
	t.Parallel()
	padding := "<!--" + strings.Repeat(" licence", 300) + "-->"
	for name, c := range map[string]struct{ contentType, charset, text string }{
		"header":                 {"text/html; Charset = \"windows-1251\"", "windows-1251", "Каталог"},
		"header over meta":       {"text/html;charset=koi8-r", "koi8-r", "<meta charset=utf-8>Каталог"},
		"meta after bad header":  {"text/html; charset=none", "shift_jis", "<META CHARSET=Shift_JIS>商品一覧"},
		"mark over header":       {"text/html; charset=iso-8859-1", "utf-8", "\uFEFFCrème"},
		"latin1 is western":      {"text/html; charset=ISO-8859-1", "windows-1252", "“Sale” €5"},
		"undeclared UTF-8":       {"text/html", "utf-8", padding + "Größe"},
		"undeclared western":     {"text/html", "windows-1252", "Café"},
		"late meta":              {"", "iso-8859-2", padding + `<meta http-equiv=Content-Type content="text/html; charset=iso-8859-2">Żółć`},
		"late meta in a script":  {"text/html", "utf-8", padding + `<script>"<meta charset=koi8-r>"</script>é`},
		"UTF-16LE":               {"text/html", "utf-16le", "\uFEFFÜberblick"},
		"UTF-16BE without mark":  {"text/xml", "utf-16be", `<?xml version="1.0"?>Ü`},
		"XML declaration":        {"application/xhtml+xml", "iso-8859-2", `<?xml version="1.0" encoding='ISO-8859-2'?><meta charset="utf-8"/>Żółć`},
		"meta quoted in text":    {"text/plain", "utf-8", "<meta charset=koi8-r>é"},
		"seven-bit but no ASCII": {"text/html; charset=iso-2022-jp", "iso-2022-jp", "商品"},
	} {
		enc, err := htmlindex.Get(c.charset)
		require.NoError(t, err)
		body, err := enc.NewEncoder().Bytes([]byte(c.text))
		require.NoError(t, err)
		text, used := charset.Decode(body, c.contentType)
		assert.Equal(t, strings.TrimPrefix(c.text, "\uFEFF"), string(text), name)
		assert.Equal(t, c.charset, charset.Detect(body, c.contentType), name)
		assert.Equal(t, c.charset == "utf-8", used == nil, name)
	}
}

func TestValidUTF8IsNotCopied(t *testing.T) {
	t.Parallel()
	body := []byte("Größe")
	text, _ := charset.Decode(body, "text/html")
	assert.Same(t, &body[0], &text[0])
}

func TestABrokenByteCostsOnlyItself(t *testing.T) {
	t.Parallel()
	text, _ := charset.Decode([]byte("é\xffb"), "text/html; charset=utf-8")
	assert.Equal(t, "é\uFFFDb", string(text))
	text, _ = charset.Decode([]byte("é\xe2\x82"), "text/html")
	assert.Equal(t, "é\uFFFD", string(text))
}

func TestHTML5LibCases(t *testing.T) {
	t.Parallel()
	cases := 0
	for _, file := range []string{"tests1.dat", "tests2.dat", "test-yahoo-jp.dat"} {
		data, err := os.ReadFile(corpus.Path(t, "corpora/encoding/"+file))
		require.NoError(t, err)
		for i, record := range strings.Split(string(data), "#data\n")[1:] {
			doc, want, _ := strings.Cut(record, "#encoding\n")
			assert.Equal(t, strings.ToLower(strings.TrimSpace(want)), charset.Detect([]byte(doc), "text/html"), "%s, case %d", file, i+1)
			cases++
		}
	}
	assert.Equal(t, 82, cases)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("<meta charset=gbk>\xd6"), "text/html")
	f.Add([]byte("\xff\xfe\x00\xd8a"), "")
	f.Add([]byte("<?xml encoding='big5'?>\x88"), "text/xml; charset=x-user-defined")
	f.Add([]byte("\x8f\xa4\x95\x69\x88\xea\x97\x97\x82\xcc \xca\xe0\xf2"), "text/html")
	f.Add([]byte("a"), "text/html; charset=iso-2022-kr")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		text, _ := charset.Decode(body, contentType)
		require.True(t, utf8.Valid(text))
	})
}

func TestUndeclaredLegacyCharsetsAreRecognised(t *testing.T) {
	t.Parallel()
	japanese, russian := "商品一覧のページです。これは日本語の文章です。", "Каталог. Это русский текст."
	for name, texts := range map[string][]string{
		"shift_jis":    {japanese},
		"euc-jp":       {japanese},
		"gbk":          {"这是我们公司的产品目录，欢迎大家来选购。"},
		"big5":         {"這是我們公司的產品目錄，歡迎大家來選購。"},
		"euc-kr":       {"이것은 우리 회사의 상품 목록입니다."},
		"windows-1251": {russian},
		"koi8-r":       {russian},
		"windows-1252": {
			"Größe und Übermaß für schöne Straßen", "“Crème” brûlée, été à côté, ação ©® ½ €5", "it’s what we’re told, don’t ask",
			"Það er góður dagur á Íslandi", "Hyvää päivää, ääniä", "à è é ì ò ù à è é", "\u00a0\u00a0\u00a0\u00a0 »» ••••", "ÉTÉ À ÉVREUX",
		},
	} {
		enc, err := htmlindex.Get(name)
		require.NoError(t, err)
		for _, text := range texts {
			for _, times := range []int{1, 500} {
				doc := "<script>" + strings.Repeat("var a = 1;", 1000) + "</script>" + strings.Repeat("<p>"+text, times)
				body, err := enc.NewEncoder().Bytes([]byte(doc))
				require.NoError(t, err)
				assert.Equal(t, name, charset.Detect(body, "text/html"), "%s, %d times", text, times)
				decoded, _ := charset.Decode(body, "text/html")
				assert.True(t, doc == string(decoded), "%s, %d times", text, times)
			}
		}
	}
}
