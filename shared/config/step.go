package config

// Step is one stage of a workflow. It starts from Config.URL, or from the URLs that the step in
// InputFrom yields. A step that no other takes input from is final, and yields the records.
type Step struct {
	Name string `json:"name" required:"true"`
	// Type is StepCrawl or StepScrape.
	Type        string `json:"type" required:"true" oneof:"crawl scrape"`
	Description string `json:"description,omitempty" refs:"literal"`
	Method      string `json:"method,omitempty" oneof:"http api browser auto"`
	BrowserType string `json:"browser_type,omitempty"`
	// InputFrom is "STEP.URLS_FIELD".
	InputFrom string `json:"input_from,omitempty"`
	// Match holds globs for the pages of a spider or a list that the step reads; with none, it reads all.
	Match []string `json:"match,omitempty" refs:"literal"`
	// Optional lets the job go on as if the step had found nothing, wherever it fails.
	Optional bool `json:"optional,omitempty"`
	// Timeout bounds the whole step, from when its first URL was found; 0 is no limit.
	Timeout   Seconds          `json:"timeout,omitempty" range:"0 2592000"`
	Config    StepConfig       `json:"config"`
	Selectors map[string]Field `json:"selectors,omitempty"`
	// Where is an expression that an item must satisfy to be kept.
	Where     string     `json:"where,omitempty" refs:"literal"`
	Output    Output     `json:"output"`
	Extractor *Extractor `json:"extractor,omitempty"`
}

// A crawl step lists items, and a scrape step reads their pages.
const (
	StepCrawl  = "crawl"
	StepScrape = "scrape"
)

// StepConfig says what a step requests and how it reads the answer. Its strings may hold ${…}.
type StepConfig struct {
	URL             string            `json:"url,omitempty" refs:"page"`
	HTTPMethod      string            `json:"http_method,omitempty"`
	Headers         map[string]string `json:"headers,omitempty" refs:"page"`
	QueryParams     map[string]string `json:"query_params,omitempty" refs:"page"`
	Body            *Body             `json:"body,omitempty" refs:"page"`
	Form            *Form             `json:"form,omitempty"`
	Authentication  *Authentication   `json:"authentication,omitempty"`
	FollowRedirects *bool             `json:"follow_redirects,omitempty"`
	// Timeout bounds each request.
	Timeout Seconds `json:"timeout,omitempty" range:"0.1 600"`
	// Encoding overrides the charset that the site declares.
	Encoding      string         `json:"encoding,omitempty"`
	Pagination    *Pagination    `json:"pagination,omitempty"`
	Extraction    *Extraction    `json:"extraction,omitempty"`
	Response      *Response      `json:"response,omitempty"`
	ErrorHandling *ErrorHandling `json:"error_handling,omitempty"`
	Browser
}

// Body is a request's body.
type Body struct {
	// Type is "json" or "form".
	Type string `json:"type,omitempty" oneof:"json form"`
	// Data is a JSON value, as package jsonvalue reads it.
	Data any `json:"data"`
}

// Form is one on the page at a step's URL. The step fills it in, submits it, and reads the answer.
type Form struct {
	Selector string `json:"selector,omitempty" refs:"selector"`
	// Fields holds, by name, a text, a number, a boolean or a list of those.
	Fields map[string]any `json:"fields,omitempty" refs:"page"`
	// Submit is the CSS selector of the button to press.
	Submit string `json:"submit,omitempty" refs:"selector"`
}

// Pagination leads from each page of a list to the next.
type Pagination struct {
	Enabled *bool `json:"enabled,omitempty"`
	// Type is "next_button", "url_pattern", "page_based", "offset_based", "cursor_based" or "link_header".
	Type     string `json:"type,omitempty" oneof:"next_button url_pattern page_based offset_based cursor_based link_header"`
	MaxPages int    `json:"max_pages,omitempty" range:"0 1000000000"`

	// Selector finds the link of next_button.
	Selector string `json:"selector,omitempty" refs:"selector"`
	// URLTemplate holds {page}, for url_pattern.
	URLTemplate string `json:"url_template,omitempty" refs:"page"`
	PageParam   string `json:"page_param,omitempty"`
	// StartPage is used when the seed is on no page of its own.
	StartPage *int `json:"start_page,omitempty" range:"0 1000000000"`

	OffsetParam string `json:"offset_param,omitempty"`
	LimitParam  string `json:"limit_param,omitempty"`
	// Limit is the page size asked for by offset_based.
	Limit       int `json:"limit,omitempty" range:"1 1000000"`
	StartOffset int `json:"start_offset,omitempty" range:"0 1000000000"`

	CursorParam string `json:"cursor_param,omitempty"`
	// These are paths in a JSON response: to whether there is more, and to the next page's number,
	// cursor or URL. CursorPath is another name for the second.
	HasNextIndicator  string `json:"has_next_indicator,omitempty" refs:"selector"`
	NextPageIndicator string `json:"next_page_indicator,omitempty" refs:"selector"`
	CursorPath        string `json:"cursor_path,omitempty" refs:"selector"`

	// WaitAfterClick is in milliseconds, for the browser.
	WaitAfterClick int `json:"wait_after_click,omitempty" range:"0 600000"`
}

// Extraction reads items from HTML.
type Extraction struct {
	// Parser is accepted and has no effect: there is one parser.
	Parser       string           `json:"parser,omitempty" oneof:"selectolax beautifulsoup4"`
	ItemSelector string           `json:"item_selector,omitempty" refs:"selector"`
	ItemXPath    string           `json:"item_xpath,omitempty" refs:"selector"`
	Fields       map[string]Field `json:"fields,omitempty"`
}

// The values of a Response's Format.
const (
	FormatJSON = "json"
	FormatCSV  = "csv"
)

// Response reads items from JSON or CSV. Paths are JSONPath or dotted.
type Response struct {
	Format   string `json:"format,omitempty" oneof:"json csv"`
	Encoding string `json:"encoding,omitempty"`
	// From finds the JSON in an HTML page.
	From           *Field           `json:"from,omitempty"`
	DataPath       string           `json:"data_path,omitempty" refs:"selector"`
	URLField       string           `json:"url_field,omitempty" refs:"selector"`
	MetadataFields map[string]Field `json:"metadata_fields,omitempty"`
}

// ErrorHandling overrides global_config's retries for one step.
type ErrorHandling struct {
	RetryOnStatus    []int   `json:"retry_on_status,omitzero" range:"400 599"`
	RetryAfterHeader string  `json:"retry_after_header,omitempty"`
	MaxRetries       *int    `json:"max_retries,omitempty" range:"0 99"`
	Timeout          Seconds `json:"timeout,omitempty" range:"0.1 600"`
}

// Output says what a step passes on.
type Output struct {
	// URLsField is the name by which other steps take its URLs; the default is "detail_urls".
	URLsField string `json:"urls_field,omitempty"`
	// MetadataFields are the fields that go on, own or inherited; the default is all. A record also
	// has every field of its own step, and those that the step before names.
	MetadataFields   []string `json:"metadata_fields,omitzero"`
	MainContentField string   `json:"main_content_field,omitempty"`
	// KeyField tells a listed item from the others, and is how it is known across runs.
	KeyField string `json:"key_field,omitempty"`
}
