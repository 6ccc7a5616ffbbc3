package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// page is the part of a record that goes into a Markdown file.
type page struct {
	ID        string          `json:"id"`
	JobID     string          `json:"job_id"`
	URL       string          `json:"url"`
	FinalURL  string          `json:"final_url"`
	Depth     int             `json:"depth"`
	CrawledAt string          `json:"crawled_at"`
	Title     string          `json:"title"`
	Text      string          `json:"extracted_content"`
	Markdown  string          `json:"markdown"`
	Metadata  json.RawMessage `json:"metadata"`
	Lang      string          `json:"lang"`
	Author    string          `json:"author"`
	Published string          `json:"published_at"`
	GoneAt    string          `json:"gone_at"`
	// Class is set for every HTML page.
	Class string `json:"class_label"`
}

func readPage(line []byte) (*page, error) {
	var p page
	if err := json.Unmarshal(line, &p); err != nil {
		return nil, fmt.Errorf("read a record: %w", err)
	}
	return &p, nil
}

// address is the URL that was submitted, or else where a link ended: which of several links to a
// page is followed first differs from run to run.
func (p *page) address() string {
	if p.Depth > 0 {
		return p.FinalURL
	}
	return p.URL
}

// The front matter starts with lines that say whose a file is: the page's, the job's, the record's.
// What Go escapes in a quoted string, YAML reads back.
func (p *page) ofPage() string   { return fmt.Sprintf("---\nurl: %q\n", p.address()) }
func (p *page) ofJob() string    { return fmt.Sprintf("%sjob_id: %q\n", p.ofPage(), p.JobID) }
func (p *page) ofRecord() string { return fmt.Sprintf("%sid: %q\n", p.ofJob(), p.ID) }

// file returns the front matter, and then the Markdown or else the text.
func (p *page) file() []byte {
	file := fmt.Appendf(nil, "%stitle: %q\ncrawled_at: %q\n", p.ofRecord(), p.Title, p.CrawledAt)
	for _, known := range [][2]string{{"lang", p.Lang}, {"author", p.Author}, {"published_at", p.Published}, {"gone_at", p.GoneAt}} {
		if known[1] != "" {
			file = fmt.Appendf(file, "%s: %q\n", known[0], known[1])
		}
	}
	if len(p.Metadata) > len("{}") {
		file = fmt.Appendf(file, "metadata: %s\n", p.Metadata)
	}
	file = append(file, "---\n"...)
	if body := strings.TrimRight(cmp.Or(p.Markdown, p.Text), "\n"); body != "" {
		file = fmt.Appendf(file, "\n%s\n", body)
	}
	return file
}

// markdownFile writes the one record that it is given as a page.
type markdownFile struct{ Records }

func (f markdownFile) Write(line []byte) (int, error) {
	p, err := readPage(line)
	if err != nil {
		return 0, err
	}
	if _, err := f.Records.Write(p.file()); err != nil {
		return 0, err
	}
	return len(line), nil
}
