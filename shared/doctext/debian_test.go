package doctext

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

// needPrograms skips a test that only `make test-documents` has the packages for.
func needPrograms(t *testing.T) []string {
	t.Helper()
	packages := strings.Fields(os.Getenv("TRAWL_PDF_PACKAGES"))
	if len(packages) == 0 {
		t.Skip("run by make test-documents")
	}
	return packages
}

// wordsOf takes runs of letters and digits for words, and each Han or kana character for one.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// countRuns counts the runs of n words.
func countRuns(text string, n int) map[string]int {
	words, counts := wordsOf(text), map[string]int{}
	for i := range len(words) - n + 1 {
		counts[strings.Join(words[i:i+n], " ")]++
	}
	return counts
}

func runF1(got, want string, n int) float64 {
	ours, theirs := countRuns(got, n), countRuns(want, n)
	shared, all := 0, 0
	for word, n := range ours {
		shared, all = shared+min(n, theirs[word]), all+n
	}
	for _, n := range theirs {
		all += n
	}
	return 2 * float64(shared) / float64(all)
}

func TestWordsOfDebiansManualsAgreeWithPdftotext(t *testing.T) {
	listing, err := exec.Command("dpkg-query", append([]string{"-L"}, needPrograms(t)...)...).Output()
	require.NoError(t, err)
	require.NoError(t, reader.pdf.start(t.Context()))
	var files, pages int
	var sum, pairs float64
	var spent time.Duration
	for path := range strings.SplitSeq(string(listing), "\n") {
		if !strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".pdf") {
			continue
		}
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		if unzipped, err := gzip.NewReader(bytes.NewReader(file)); err == nil {
			file, err = io.ReadAll(unzipped)
			require.NoError(t, err)
		}
		peer := exec.Command("pdftotext", "-", "-")
		peer.Stdin = bytes.NewReader(file)
		want, err := peer.Output()
		require.NoError(t, err)

		began := time.Now()
		text, err := read(t, file)
		took, f1 := time.Since(began), runF1(text.Plain, string(want), 1)
		if strings.Count(string(want), "\f") > MaxPages || len(wordsOf(string(want))) == 0 {
			assert.Contains(t, []Reason{TooManyPages, NoText}, reasonOf(err), path)
			t.Logf("%-32s %v", filepath.Base(path), err)
			continue
		}
		assert.NoError(t, err, path)
		assert.GreaterOrEqual(t, f1, 0.95, path)
		t.Logf("%-32s F1 %.4f %5d pages %5.1f s  %.50q", filepath.Base(path), f1, text.Pages, took.Seconds(), text.Title)
		pairs += runF1(text.Plain, string(want), 2) // which says how far the order agrees
		files, pages, sum, spent = files+1, pages+text.Pages, sum+f1, spent+took
	}
	require.NotZero(t, files, "the packages have no PDF; is dpkg set to leave out /usr/share/doc?")
	t.Logf("%d files, %d pages, mean F1 %.4f, of word pairs %.4f, %.0f pages a second", files, pages, sum/float64(files), pairs/float64(files), float64(pages)/spent.Seconds())
}
