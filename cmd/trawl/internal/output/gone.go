package output

// This file takes the files of gone pages out of a Markdown folder.

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/weburl"
)

// nameEnd is what follows a page's name in the name of one of its files.
var nameEnd = regexp.MustCompile(`(~~\d+)?` + regexp.QuoteMeta(markdownExtension) + `$`)

// Mirror says that the records to come are a website's, of any of its jobs. The file of one that
// is gone is removed, or with listGone says so.
func (f *Folder) Mirror(listGone bool) { f.mirror, f.listsGone = true, listGone }

// Drop has Commit remove the file of a page that is gone.
func (f *Folder) Drop(last *trawlv1.Page) {
	f.gone = append(f.gone, &page{URL: last.GetUrl(), FinalURL: last.GetFinalUrl(), Depth: int(last.GetDepth())})
}

// removeGone removes the files at gone pages' addresses, but for those just written: the items of a
// list share one address.
func (f *Folder) removeGone() error {
	byName, dirs := map[string]*page{}, map[string]bool{}
	for _, p := range f.gone {
		if u, err := weburl.Parse(p.address()); err == nil {
			byName[nameOf(u)], dirs[path.Dir(nameOf(u))] = p, true
		}
	}
	for dir := range dirs {
		entries, err := fs.ReadDir(f.root.FS(), dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if p := byName[nameEnd.ReplaceAllString(name, "")]; p != nil && entry.Type().IsRegular() {
				if err := f.removeStale(filepath.FromSlash(name), p); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (f *Folder) removeStale(name string, p *page) error {
	file, err := f.root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	p.JobID = f.job
	head, err := io.ReadAll(io.LimitReader(file, int64(len(p.ofJob()))))
	fresh := f.staged.has(name) || !f.mirror && string(head) == p.ofJob()
	if err != nil || fresh || !strings.HasPrefix(string(head), p.ofPage()+"job_id: ") {
		return err
	}
	return f.root.Remove(name)
}
