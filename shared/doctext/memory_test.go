package doctext

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/resources"
)

// zipBomb is a DOCX whose text is its piece so many times.
func zipBomb(piece string, times int) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	w, _ := archive.Create("_rels/.rels")
	_, _ = io.WriteString(w, rootRelations)
	w, _ = archive.Create("main.xml")
	_, _ = io.WriteString(w, "<document><body><tbl>")
	for range times {
		_, _ = io.WriteString(w, piece)
	}
	_ = archive.Close()
	return file.Bytes()
}

// The files are read all at once by a process of their own, with no compiled engine to start from,
// and with the collector set as in a function of 512 MiB.
func TestHostileFilesStayUnderAMemoryCap(t *testing.T) {
	const capMiB, folderName = 400, "TRAWL_HOSTILE_FILES"
	needPrograms(t)
	if folder := os.Getenv(folderName); folder != "" {
		readHostileFiles(t, folder)
		peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(load(t, "/proc/self/status"))[1]))
		require.NoError(t, err)
		t.Logf("peak resident memory: %d MiB", peak>>10)
		assert.Less(t, peak>>10, capMiB)
		return
	}
	folder, spaces := t.TempDir(), strings.Repeat(" ", 1<<20)
	for name, file := range map[string][]byte{
		"too_large_unpacked.1-GiB.docx":  zipBomb(spaces, 1024),
		"too_much_memory.cells.docx":     zipBomb("<tr>"+strings.Repeat("<tc/>", 1000)+"</tr>", 20_000),
		"damaged.nested-tags.docx":       zipBomb("<tr "+strings.Repeat(`a="" `, 300_000)+"><tc><tbl>", 20),
		"too_many_pages.5000-pages.pdf":  pdfOf(5000, printedLines("Words"), 1),
		"too_much_memory.1-GiB.pdf":      pdfOf(1, spaces, 1024),
		"too_much_memory.many-texts.pdf": pdfOf(1, printedLines("Words"), 1_000_000),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), file, 0o600))
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run", t.Name())
	child.Env = append(os.Environ(), folderName+"="+folder, "XDG_CACHE_HOME="+t.TempDir(), "GOMEMLIMIT=307MiB")
	output, err := child.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
}

func readHostileFiles(t *testing.T, folder string) {
	resources.TuneCollector()
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	var readers sync.WaitGroup
	for _, entry := range files {
		file := load(t, folder, entry.Name())
		readers.Go(func() {
			_, err := read(t, file)
			want, _, _ := strings.Cut(entry.Name(), ".")
			assert.Equal(t, Reason(want), reasonOf(err), entry.Name())
		})
	}
	readers.Wait()
	for _, entry := range files {
		began := time.Now()
		_, err := read(t, load(t, folder, entry.Name()))
		t.Logf("%s alone: %s in %.2f s", entry.Name(), reasonOf(err), time.Since(began).Seconds())
	}
	text, err := read(t, pdfOf(1, printedLines("Still fit"), 1))
	require.NoError(t, err)
	assert.Equal(t, "Still fit", text.Plain)
}
