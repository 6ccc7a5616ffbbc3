package tab

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/trawl/trawl/shared/weburl"
)

const (
	// maxFrames is as in page/frames.js.
	maxFrames = 20
	// maxFrameBody bounds what each frame of another origin hands over.
	maxFrameBody = 2 << 20
)

// frameBodies reads the page's frames that are of its site but of another origin, which its scripts
// cannot reach. They are keyed by their place among its frames.
func (s *scripts) frameBodies(ctx context.Context, page weburl.URL) (map[int]string, error) {
	var reply struct {
		FrameTree struct {
			ChildFrames []struct{ Frame struct{ ID, URL string } }
		}
	}
	if err := s.nav.send(ctx, "Page.getFrameTree", params{}, &reply); err != nil && !isRefusal(err) {
		return nil, err
	}
	bodies, asked := map[int]string{}, 0
	for _, child := range reply.FrameTree.ChildFrames {
		u, err := weburl.Parse(child.Frame.URL)
		if err != nil || u.Site() != page.Site() || u.Origin() == page.Origin() {
			continue
		}
		if asked++; asked > maxFrames {
			break
		}
		// A frame that has gone or moved on is left out.
		if err := s.readFrame(ctx, child.Frame.ID, bodies); err != nil && !isRefusal(err) {
			return nil, err
		}
	}
	return bodies, nil
}

func (s *scripts) readFrame(ctx context.Context, id string, bodies map[int]string) error {
	var created struct{ ExecutionContextID int }
	if err := s.nav.send(ctx, "Page.createIsolatedWorld", params{"frameId": id, "worldName": "trawl"}, &created); err != nil {
		return err
	}
	var reply evaluation
	call := params{"expression": fmt.Sprintf(`%strawl("ownBody", [%d])`, s.installer(), maxFrameBody), "contextId": created.ExecutionContextID, "returnByValue": true}
	if err := s.nav.send(ctx, "Runtime.evaluate", call, &reply); err != nil || reply.ExceptionDetails != nil {
		return err
	}
	var own struct {
		Place int
		Body  string
	}
	if err := json.Unmarshal(reply.Result.Value, &own); err != nil {
		return err
	}
	if own.Place >= 0 && own.Body != "" {
		bodies[own.Place] = own.Body
	}
	return nil
}
