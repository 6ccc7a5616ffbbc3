package doctext

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const tenderMarkdown = `# Bridge repairs

Bids close in May at the office of the department.\[1\]

## Terms

1. Scope
    - (a) Deck
    - (b) Rails
2. Payment

Bring \*two\* copies:

Boxed words

- Größe 図面

| Lot | Work | Sum |
| --- | --- | --- |
| All A\|B |  | 900 |

\[1\] At noon.`

func checkWrittenFiles(t *testing.T, folder string) {
	t.Helper()
	tender := "Bridge repairs\nBids close in May at the office of the department.[1]\nTerms\n1. Scope\n(a) Deck\n(b) Rails\n2. Payment\n" +
		"Bring *two* copies:\nBoxed words\n- Größe 図面\nLot\tWork\tSum\nAll A|B\t\t900\n[1] At noon."
	prices := "Prices\nDue\tSum\tShare\tTwice\n" + "9 March 2026\t€1,234.50\t7.5%\t0.3\n" +
		"Sites\nSites to watch\nName\tPage\tNote\nMill\thttps://a.test/x,y\ttwo lines\nDock\trates.pdf\nYard\topen\nShed\t\tclosed"
	talk := "The plan\n- Close the lane\n- At night\nNotes: Mention the detour.\nWeek\tTask\n1\tPaint"
	for names, want := range map[string]Text{
		"tender.odt tender.docx": {"Tender 14", tender, tenderMarkdown, 1},
		"prices.ods prices.xlsx": {"Prices", prices, "| Name | Page | Note |", 2},
		"talk.odp talk.pptx":     {"The plan", talk, "# The plan\n\n- Close the lane\n    - At night\n", 2},
	} {
		for name := range strings.FieldsSeq(names) {
			got, err := read(t, load(t, folder, name))
			require.NoError(t, err, name)
			assert.Contains(t, got.Markdown, want.Markdown, name)
			if got.Markdown = want.Markdown; name == "tender.docx" { // LibreOffice may not say
				got.Pages = max(got.Pages, 1)
			}
			assert.Equal(t, want, got, name)
		}
	}

	_, err := read(t, load(t, folder, "locked.pdf"))
	assert.Equal(t, Locked, reasonOf(err))
	got, err := read(t, load(t, folder, "nocopy.pdf"))
	require.NoError(t, err)
	assert.Equal(t, "Tender 14", got.Title)
	assert.Contains(t, got.Plain, "at the office of the department")
	assert.Contains(t, got.Markdown, "\n## Terms\n")
}

func TestFilesThatLibreOfficeWroteReadAsTheirSources(t *testing.T) { checkWrittenFiles(t, "testdata") }

func TestFilesThatTheInstalledLibreOfficeWritesReadAsTheirSources(t *testing.T) {
	needPrograms(t)
	folder := t.TempDir()
	output, err := exec.Command("testdata/write.sh", folder).CombinedOutput()
	require.NoError(t, err, "%s", output)
	checkWrittenFiles(t, folder)
}
