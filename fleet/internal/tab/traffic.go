package tab

import (
	"net/http"
	"time"
)

const (
	// idleAfter is how long the network must be silent to count as idle.
	idleAfter = 500 * time.Millisecond
	// causeWindow is how soon after a click or a scroll a request is taken for its effect.
	causeWindow = time.Second
)

// traffic is the present document's requests. WebSockets have events of their own and never count.
type traffic struct {
	open map[string]openRequest
	// last is when a request last began or ended.
	last time.Time
	// trouble is the latest script's request that failed in a way that may pass.
	trouble openRequest
}

type openRequest struct {
	url, frame string
	scripted   bool
	began      time.Time
	status     int
}

func (m *monitor) watchTraffic() {
	n := &m.traffic
	type event struct {
		RequestID, LoaderID, FrameID, Type, ErrorText string
		Request                                       struct{ URL string }
		Response                                      struct {
			Status   int
			MimeType string
		}
	}
	on(m.conn, "Network.requestWillBeSent", func(e event) {
		// A worker's script has no loader, and its end is told only to the worker's session.
		endless := e.Type == "EventSource" || e.Type == "Ping" || e.Type == "Media" || e.LoaderID == ""
		if _, redirected := n.open[e.RequestID]; redirected || endless {
			return
		}
		if n.open == nil {
			n.open = map[string]openRequest{}
		}
		n.last = time.Now()
		n.open[e.RequestID] = openRequest{url: e.Request.URL, frame: e.FrameID, scripted: e.Type == "XHR" || e.Type == "Fetch", began: n.last}
	})
	on(m.conn, "Network.responseReceived", func(e event) {
		status := e.Response.Status
		if request := n.open[e.RequestID]; request.scripted && (status == http.StatusTooManyRequests || status >= 500) {
			request.status = status
			n.trouble = request
		}
		// The end of a frame's document may be told to another process's session, and that of an
		// error which the script does not read is never told.
		if e.Type == "Document" || e.Response.MimeType == "text/event-stream" || status >= 400 {
			n.finish(e.RequestID)
		}
	})
	on(m.conn, "Network.loadingFinished", func(e event) { n.finish(e.RequestID) })
	on(m.conn, "Network.loadingFailed", func(e event) {
		if request := n.open[e.RequestID]; request.scripted && e.ErrorText != netAborted {
			n.trouble = request
		}
		n.finish(e.RequestID)
		m.frame.requestFailed(e.RequestID, e.ErrorText)
	})
	on(m.conn, "Page.frameDetached", func(e event) {
		for id, request := range n.open {
			if request.frame == e.FrameID {
				n.finish(id)
			}
		}
	})
}

func (n *traffic) finish(id string) {
	if _, ok := n.open[id]; ok {
		delete(n.open, id)
		n.last = time.Now()
	}
}

// untilIdle returns how much longer the network must at least be silent, counting from a given time.
func (n *traffic) untilIdle(from time.Time) time.Duration {
	if len(n.open) > 0 {
		return idleAfter
	}
	return idleAfter - min(time.Since(n.last), time.Since(from))
}

// answering reports whether a request that a gesture at the given time caused is still open.
func (n *traffic) answering(gesture time.Time) bool {
	for _, request := range n.open {
		if request.scripted && request.causedBy(gesture) {
			return true
		}
	}
	return false
}

func (r openRequest) causedBy(gesture time.Time) bool {
	return r.began.After(gesture) && r.began.Sub(gesture) < causeWindow
}
