package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/weburl"
)

// Browser holds the keys that say what a browser does with a page. Its times are in milliseconds.
type Browser struct {
	WaitUntil         string            `json:"wait_until,omitempty" oneof:"load domcontentloaded networkidle"`
	Viewport          *Viewport         `json:"viewport,omitempty"`
	UserAgent         string            `json:"user_agent,omitempty" refs:"page"`
	ExtraHeaders      map[string]string `json:"extra_headers,omitempty" refs:"page"`
	Cookies           []BrowserCookie   `json:"cookies,omitempty"`
	JavascriptEnabled *bool             `json:"javascript_enabled,omitempty"`
	ImagesEnabled     *bool             `json:"images_enabled,omitempty"`
	Actions           []Action          `json:"actions,omitempty"`
	InfiniteScroll    *InfiniteScroll   `json:"infinite_scroll,omitempty"`
	Screenshot        *Screenshot       `json:"screenshot,omitempty"`
}

// Scrolls reports whether infinite_scroll is on.
func (b *Browser) Scrolls() bool { return b.InfiniteScroll != nil && b.InfiniteScroll.Enabled }

// TakesScreenshot reports whether screenshot is on.
func (b *Browser) TakesScreenshot() bool { return b.Screenshot != nil && b.Screenshot.Enabled }

// handlesPage reports whether the keys ask for what plain HTTP could never give.
func (b *Browser) handlesPage() bool { return len(b.Actions) > 0 || b.Scrolls() || b.TakesScreenshot() }

// Viewport is the window's size in pixels.
type Viewport struct {
	Width  int `json:"width" range:"1 10000"`
	Height int `json:"height" range:"1 10000"`
}

// BrowserCookie is set before the page loads.
type BrowserCookie struct {
	Name   string `json:"name" required:"true"`
	Value  string `json:"value" refs:"page"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
}

// Action is done to a page after it has loaded.
type Action struct {
	// Type is "wait", "click", "fill", "scroll", "execute_script" or "hover".
	Type      string `json:"type" required:"true" oneof:"wait click fill scroll execute_script hover"`
	Selector  string `json:"selector,omitempty" refs:"selector"`
	Value     string `json:"value,omitempty" refs:"page"`
	Script    string `json:"script,omitempty" refs:"literal"`
	Direction string `json:"direction,omitempty" oneof:"down up bottom top"`
	Count     int    `json:"count,omitempty" range:"1 1000"`
	Delay     int    `json:"delay,omitempty" range:"0 600000"`
	Duration  int    `json:"duration,omitempty" range:"0 600000"`
	Timeout   int    `json:"timeout,omitempty" range:"0 600000"`
	Optional  bool   `json:"optional,omitempty"`
}

// InfiniteScroll scrolls a page until it stops growing.
type InfiniteScroll struct {
	Enabled       bool `json:"enabled"`
	MaxScrolls    int  `json:"max_scrolls,omitempty" range:"1 10000"`
	ScrollDelay   int  `json:"scroll_delay,omitempty" range:"0 600000"`
	NoChangeLimit int  `json:"no_change_limit,omitempty" range:"1 100"`
}

// Screenshot archives a picture of each page.
type Screenshot struct {
	Enabled      bool   `json:"enabled"`
	FullPage     bool   `json:"full_page,omitempty"`
	PathTemplate string `json:"path_template,omitempty"`
}

// Name returns the file name of a job's picture of the page at u, which may have folders before it.
func (s *Screenshot) Name(job uuid.UUID, u weburl.URL) string {
	sum := sha256.Sum256([]byte(u.Canonical()))
	return s.fill(job.String(), hex.EncodeToString(sum[:8]))
}

func (s *Screenshot) fill(jobID, urlHash string) string {
	return strings.NewReplacer("{job_id}", jobID, "{url_hash}", urlHash).Replace(cmp.Or(s.PathTemplate, "{url_hash}.png"))
}
