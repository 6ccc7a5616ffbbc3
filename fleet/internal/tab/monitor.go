package tab

import (
	"strings"
	"time"
)

// intentLife is how long a page's intent to navigate is believed while no request follows.
const intentLife = 2 * time.Second

// monitor notes what the browser's events tell of the page, and answers the requests that need no
// Pilot. The connection's mu guards it.
type monitor struct {
	conn    *connection
	images  bool
	frame   frame
	traffic traffic
	private privateHeaders
}

// frame is what events have told of the main frame. DevTools gives a navigation's request and the
// document that comes of it the same id.
type frame struct {
	id string
	// intent is when the page announced a navigation that has yet to make its request.
	intent time.Time
	// request is the navigation under way, or empty.
	request string
	// held are the navigations' requests and responses that wait for the Pilot.
	held []interception
	// failure is the net::ERR_ code of a navigation that failed, until it is reported.
	failure string
	// wire is the navigation's latest response as the network saw it, which alone has Set-Cookie.
	wire wireResponse

	document, origin string
	// parsed and loaded are when the document came so far, or zero.
	parsed, loaded time.Time
}

type wireResponse struct {
	RequestID  string
	StatusCode int
	// Headers joins the values of one name with line breaks.
	Headers map[string]string
}

func (f *frame) moving() bool { return f.request != "" || time.Since(f.intent) < intentLife }

func (m *monitor) navigating() (yes bool) {
	m.conn.locked(func() { yes = m.frame.request != "" })
	return yes
}

func (m *monitor) document() (id string) {
	m.conn.locked(func() { id = m.frame.document })
	return id
}

func (m *monitor) watchFrame() {
	f := &m.frame
	type intent struct {
		FrameID, URL, Disposition string
		Delay                     float64
	}
	intend := func(e intent) {
		here := e.Disposition == "" || e.Disposition == "currentTab"
		if e.FrameID == f.id && here && e.Delay == 0 && f.request == "" && strings.HasPrefix(e.URL, "http") {
			f.intent = time.Now()
		}
	}
	on(m.conn, "Page.frameRequestedNavigation", intend)
	on(m.conn, "Page.frameScheduledNavigation", intend)
	on(m.conn, "Page.navigatedWithinDocument", func(e struct{ FrameID, NavigationType string }) {
		if e.FrameID == f.id && e.NavigationType != "historyApi" {
			f.intent = time.Time{}
		}
	})
	on(m.conn, "Page.frameNavigated", func(e struct {
		Frame struct{ ID, LoaderID, SecurityOrigin string }
	}) {
		if e.Frame.ID != f.id {
			return
		}
		if f.request == e.Frame.LoaderID {
			f.request = ""
		}
		f.document, f.intent, f.parsed, f.loaded = e.Frame.LoaderID, time.Time{}, time.Time{}, time.Time{}
		f.origin, m.traffic = e.Frame.SecurityOrigin, traffic{}
	})

	on(m.conn, "Network.responseReceivedExtraInfo", func(e wireResponse) {
		if e.RequestID == f.request {
			f.wire = e
		}
	})

	reach := func(stages ...*time.Time) {
		for _, stage := range stages {
			if stage.IsZero() {
				*stage = time.Now()
			}
		}
	}
	on(m.conn, "Page.domContentEventFired", func(struct{}) { reach(&f.parsed) })
	on(m.conn, "Page.loadEventFired", func(struct{}) { reach(&f.parsed, &f.loaded) })
	// A document that was stopped, as by a navigation that came to nothing, fires neither event.
	on(m.conn, "Page.frameStoppedLoading", func(e struct{ FrameID string }) {
		if e.FrameID == f.id {
			reach(&f.parsed, &f.loaded)
		}
	})
}

// requestFailed notes the failure of a request if it is the main document's. An abort is no
// failure: the page stays as it is.
func (f *frame) requestFailed(id, code string) {
	if id != f.request && id != f.document {
		return
	}
	if id == f.request {
		f.request = ""
	}
	if code != netAborted {
		f.failure = code
	}
}
