package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/weburl"
)

// folder writes a Markdown file for each record. A file's front matter says whose it is, so only
// that of the same page from another job is ever replaced, and nothing need be remembered.
type folder struct {
	// root lets no name or symbolic link lead out.
	root    *os.Root
	path    string
	console *terminal.Console
	// unused is set while the folder exists only because it was opened, and keep by Keep.
	unused, keep bool
	// numbers holds the last one used for recent names, so that a page's items are not each tried from 1.
	numbers *lru.Cache[string, int]
	// job is the id of the last record's, and the counts are of HTML pages with and without Markdown.
	job             string
	marked, asPlain int
	// rest is the start of a line that the last write did not end.
	rest []byte
}

func openFolder(dir string, console *terminal.Console) (Records, error) {
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o777)
	}
	f := &folder{path: dir, console: console, unused: err == nil}
	if err == nil || errors.Is(err, fs.ErrExist) {
		f.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, exit.Usagef("--output %s: cannot use it as a folder: %w", dir, errors.Unwrap(err))
	}
	f.numbers, _ = lru.New[string, int](1024) // it fails only for no size
	return f, nil
}

func (f *folder) Path() string { return f.path }

func (f *folder) Overwrites(*os.File) bool { return false }

func (f *folder) Keep() bool {
	f.keep = true
	return true
}

func (f *folder) Begin() error {
	f.unused = false
	return nil
}

func (f *folder) Write(lines []byte) (int, error) {
	text := slices.Concat(f.rest, lines)
	end := bytes.LastIndexByte(text, '\n') + 1
	f.rest = text[end:]
	for line := range bytes.Lines(text[:end]) {
		p, err := readPage(line)
		if err != nil {
			return 0, err
		}
		if err := f.write(p); err != nil {
			return 0, fmt.Errorf("cannot write the file of %s in %s: %w", p.address(), f.path, err)
		}
		if f.job = p.JobID; p.Markdown != "" {
			f.marked++
		} else if p.Class != "" && p.Text != "" {
			f.asPlain++
		}
	}
	return len(lines), nil
}

// write uses the page's name, or if that is taken the first that is free of NAME~~2, NAME~~3 and so on.
func (f *folder) write(p *page) error {
	u, err := weburl.Parse(p.address())
	if err != nil {
		return err
	}
	name := nameOf(u)
	if err := f.root.MkdirAll(filepath.FromSlash(path.Dir(name)), 0o777); err != nil {
		return err
	}
	last, _ := f.numbers.Get(name)
	for number := last + 1; ; number++ {
		file := filepath.FromSlash(name)
		if number > 1 {
			file += fmt.Sprintf("~~%d", number)
		}
		file += markdownExtension
		if free, err := f.isFree(file, p); err != nil {
			return err
		} else if free {
			f.numbers.Add(name, number)
			return f.root.WriteFile(file, p.file(), 0o666)
		}
	}
}

// isFree reports whether a file is missing, empty, this record's own, or its page's from another job.
func (f *folder) isFree(name string, p *page) (bool, error) {
	info, err := f.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	} else if err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	file, err := f.root.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	own := p.ofRecord()
	read, err := io.ReadAll(io.LimitReader(file, int64(len(own))))
	head := string(read)
	earlier := strings.HasPrefix(head, p.ofPage()+"job_id: ") && !strings.HasPrefix(head, p.ofJob())
	return head == "" || head == own || earlier && !f.keep, err
}

func (f *folder) Close() error {
	if f.asPlain > 0 && f.marked == 0 {
		f.console.Printf("The job made no Markdown, so the files hold plain text. `trawl jobs reextract %s -o %s` adds it, with no request.",
			f.job, terminal.ShellQuote(f.path))
	}
	if f.unused {
		defer os.Remove(f.path)
	}
	return f.root.Close()
}
