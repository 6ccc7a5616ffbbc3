package output

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// maxExtension includes the dot.
const maxExtension = 9

// Document is a stored file, as a record lists it.
type Document struct {
	ID          string `json:"id"`
	URL         string `json:"url"`
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	SHA256      string `json:"sha256"`
}

// Files saves documents in a folder, each as HOST/NAME~HASH.EXT. The hash is of its URL, so no two
// share a name, and a later run replaces a file with its new edition.
type Files struct{ root *os.Root }

// OpenFiles makes the folder if there is none.
func OpenFiles(dir string) (*Files, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Files{root}, err
}

// Close releases the folder.
func (f *Files) Close() error { return f.root.Close() }

// Save has download write a document, unless the folder has it. A file is whole or absent, and a
// symbolic link in its place is replaced, not followed.
func (f *Files) Save(d Document, download func(io.Writer) error) error {
	u, err := weburl.Parse(d.URL)
	if err != nil {
		return err
	}
	folder := hostFolder(u)
	if err := f.root.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := f.root.Lstat(folder); err != nil || !info.IsDir() {
		return cmp.Or(err, fmt.Errorf("%s is in the way, and is not a folder", folder))
	}
	name := filepath.Join(folder, fileName(d))
	if f.holds(name, d.SHA256) {
		return nil
	}
	partial := filepath.Join(folder, "."+rand.Text()+partialExtension)
	file, err := f.root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = f.root.Remove(partial) }() // it is gone once it has been renamed
	sum := sha256.New()
	if err := cmp.Or(download(io.MultiWriter(file, sum)), file.Close()); err != nil {
		return err
	} else if hex.EncodeToString(sum.Sum(nil)) != d.SHA256 {
		return errors.New("the archive's copy does not have the record's sha256")
	}
	return f.root.Rename(partial, name)
}

func (f *Files) holds(name, hash string) bool {
	if info, err := f.root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := f.root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == hash
}

// fileName keeps the extension that the site gave, if every system can use it.
func fileName(d Document) string {
	stem, extension := d.Name, strings.ToLower(path.Ext(d.Name))
	if len(extension) > 1 && len(extension) <= maxExtension && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == "" {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	} else {
		extension = ""
	}
	if strings.HasPrefix(d.ContentType, "application/pdf") { // often sent by a script, whose name it then has
		extension = ".pdf"
	}
	return hashed(stem, d.URL) + extension
}
