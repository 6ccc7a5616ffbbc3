package config

// Authentication says how to sign in to a site. Its strings may hold ${…}. A config may put the
// keys of Credentials beside "type", or under "config"; it is read into the first form.
type Authentication struct {
	// Type is "bearer", "basic" or "session"; "" is none.
	Type string `json:"type,omitempty" oneof:"bearer basic session"`
	Credentials
}

// Credentials holds what each type of Authentication needs.
type Credentials struct {
	// TokenField is the bearer token itself. A config may also call it "token".
	TokenField string `json:"token_field,omitempty" refs:"job"`
	// RefreshEndpoint is sent a POST for a new token when there is none or a request gets a 401.
	// The body is RefreshBody, else RefreshToken as JSON; TokenPath finds the token in the answer.
	RefreshEndpoint string `json:"refresh_endpoint,omitempty" refs:"job"`
	RefreshToken    string `json:"refresh_token,omitempty" refs:"job"`
	RefreshBody     *Body  `json:"refresh_body,omitempty" refs:"job"`
	TokenPath       string `json:"token_path,omitempty"`

	Username string `json:"username,omitempty" refs:"job"`
	Password string `json:"password,omitempty" refs:"job"`

	SessionConfig *Session `json:"session_config,omitempty" refs:"job"`
}

// Session gives a session's cookies, or the request that signs in and is answered with them.
type Session struct {
	Cookies  map[string]string `json:"cookies,omitempty"`
	LoginURL string            `json:"login_url,omitempty"`
	Body     *Body             `json:"body,omitempty"`
	// SignedIn is a CSS selector that matches on the page that signing in leads to, if it has worked.
	SignedIn string `json:"signed_in,omitempty" refs:"literal"`
}

// Proxy sends a site's requests through a proxy.
type Proxy struct {
	Enabled bool `json:"enabled"`
	// Type is "http", "https" or "socks5"; the default is the scheme of Config.URL.
	Type   string      `json:"type,omitempty" oneof:"http https socks5"`
	Config ProxyConfig `json:"config" refs:"job"`
}

// ProxyConfig says where a proxy is. Its strings may hold ${…}.
type ProxyConfig struct {
	URL      string `json:"url,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
}
