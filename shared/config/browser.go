package config

// Browser holds the keys of a step's config that only the browser method has. Its times are in
// milliseconds.
type Browser struct {
	WaitUntil         string            `json:"wait_until,omitempty"`
	Viewport          *Viewport         `json:"viewport,omitempty"`
	UserAgent         string            `json:"user_agent,omitempty"`
	ExtraHeaders      map[string]string `json:"extra_headers,omitempty"`
	Cookies           []BrowserCookie   `json:"cookies,omitempty"`
	JavascriptEnabled *bool             `json:"javascript_enabled,omitempty"`
	ImagesEnabled     *bool             `json:"images_enabled,omitempty"`
	Actions           []Action          `json:"actions,omitempty"`
	InfiniteScroll    *InfiniteScroll   `json:"infinite_scroll,omitempty"`
	Screenshot        *Screenshot       `json:"screenshot,omitempty"`
}

// Viewport is the window's size in pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// BrowserCookie is set before the page loads.
type BrowserCookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
}

// Action is done to a page after it has loaded.
type Action struct {
	// Type is "wait", "click", "fill", "scroll", "execute_script" or "hover".
	Type      string `json:"type"`
	Selector  string `json:"selector,omitempty"`
	Value     string `json:"value,omitempty"`
	Script    string `json:"script,omitempty"`
	Direction string `json:"direction,omitempty"`
	Count     int    `json:"count,omitempty"`
	Delay     int    `json:"delay,omitempty"`
	Duration  int    `json:"duration,omitempty"`
	Timeout   int    `json:"timeout,omitempty"`
	Optional  bool   `json:"optional,omitempty"`
}

// InfiniteScroll scrolls a page until it stops growing.
type InfiniteScroll struct {
	Enabled       bool `json:"enabled"`
	MaxScrolls    int  `json:"max_scrolls,omitempty"`
	ScrollDelay   int  `json:"scroll_delay,omitempty"`
	NoChangeLimit int  `json:"no_change_limit,omitempty"`
}

// Screenshot archives a picture of each page.
type Screenshot struct {
	Enabled      bool   `json:"enabled"`
	FullPage     bool   `json:"full_page,omitempty"`
	PathTemplate string `json:"path_template,omitempty"`
}
