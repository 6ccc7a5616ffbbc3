package output

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestADocumentsNameIsSafeAndItsOwn(t *testing.T) {
	names := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"../../x.pdf", `..\x`, "CON.pdf", "nul", "a.pdf:b", ".", "x. ", strings.Repeat("é", 300)}))
	rapid.Check(t, func(t *rapid.T) {
		given := names.Draw(t, "name")
		name := fileName(Document{URL: "https://shop.test/a", Name: given})
		assert.False(t, strings.ContainsAny(name, "/\\:*?\"<>| \x00") || device().MatchString(name) || strings.Trim(name, ".") != name, name)
		assert.Less(t, len(name), 100)
		assert.False(t, strings.EqualFold(name, fileName(Document{URL: "https://shop.test/A", Name: given})))
	})
}

func TestASavedFileIsWholeAndFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	files, err := OpenFiles(dir)
	require.NoError(t, err)
	defer files.Close()
	d := Document{URL: "https://shop.test/a.pdf", Name: "a.pdf", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte("whole")))}
	sends := func(text string) func(io.Writer) error {
		return func(w io.Writer) error { _, err := io.WriteString(w, text); return err }
	}
	folder, mine := filepath.Join(dir, "shop.test"), filepath.Join(dir, "mine")

	require.NoError(t, os.Symlink(".", folder))
	require.ErrorContains(t, files.Save(d, sends("whole")), "in the way")
	require.NoError(t, os.Remove(folder))

	require.ErrorContains(t, files.Save(d, sends("who")), "sha256")
	left, _ := os.ReadDir(folder)
	assert.Empty(t, left)

	require.NoError(t, os.WriteFile(mine, []byte("mine"), 0o666))
	require.NoError(t, os.Symlink("../mine", filepath.Join(folder, fileName(d))))
	require.NoError(t, files.Save(d, sends("whole")))
	for name, want := range map[string]string{mine: "mine", filepath.Join(folder, fileName(d)): "whole"} {
		got, _ := os.ReadFile(name)
		assert.Equal(t, want, string(got))
	}
	assert.NoError(t, files.Save(d, func(io.Writer) error { return errors.New("it was downloaded again") }))
}
