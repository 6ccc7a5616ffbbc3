package tab

import (
	"strings"
	"time"
)

// intentLife is how long a page's intent to navigate is believed while no request follows.
const intentLife = 2 * time.Second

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

func (t *Tab) navigating() (yes bool) {
	t.locked(func() { yes = t.frame.request != "" })
	return yes
}

func (t *Tab) document() (id string) {
	t.locked(func() { id = t.frame.document })
	return id
}

func (t *Tab) watchFrame() {
	f := &t.frame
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
	on(t, "Page.frameRequestedNavigation", intend)
	on(t, "Page.frameScheduledNavigation", intend)
	on(t, "Page.navigatedWithinDocument", func(e struct{ FrameID, NavigationType string }) {
		if e.FrameID == f.id && e.NavigationType != "historyApi" {
			f.intent = time.Time{}
		}
	})
	on(t, "Page.frameNavigated", func(e struct {
		Frame struct{ ID, LoaderID, SecurityOrigin string }
	}) {
		if e.Frame.ID != f.id {
			return
		}
		if f.request == e.Frame.LoaderID {
			f.request = ""
		}
		f.document, f.intent, f.parsed, f.loaded = e.Frame.LoaderID, time.Time{}, time.Time{}, time.Time{}
		f.origin, t.traffic = e.Frame.SecurityOrigin, traffic{}
	})

	on(t, "Network.responseReceivedExtraInfo", func(e wireResponse) {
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
	on(t, "Page.domContentEventFired", func(struct{}) { reach(&f.parsed) })
	on(t, "Page.loadEventFired", func(struct{}) { reach(&f.parsed, &f.loaded) })
	// A document that was stopped, as by a navigation that came to nothing, fires neither event.
	on(t, "Page.frameStoppedLoading", func(e struct{ FrameID string }) {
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
