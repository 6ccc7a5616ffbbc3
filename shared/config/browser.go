package config

// Browser holds the keys of a step's config that only the browser method has. Its times are in
// milliseconds.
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
	Selector  string `json:"selector,omitempty"`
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
