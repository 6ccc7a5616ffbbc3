package tab

import (
	"context"
	"time"
)

// spot is where the element that a script has chosen is in the window.
type spot struct {
	X, Y float64
	// Reachable is false if the element is covered, as by a cookie banner, or will not keep still.
	Reachable bool
}

// point moves the mouse to the chosen element, and may click it.
func (t *Tab) point(ctx context.Context, click bool) error {
	at, err := t.aim(ctx)
	if err != nil {
		return err
	}
	return t.strike(ctx, at, click)
}

// aim brings the chosen element into the window, and waits for it to come to rest.
func (t *Tab) aim(ctx context.Context) (spot, error) {
	var at spot
	still, err := t.poll(ctx, time.Second, func() (bool, error) {
		last := at
		err := t.evaluate(ctx, &at, "aim")
		return at == last, err
	})
	at.Reachable = at.Reachable && still
	return at, err
}

// strike uses the real mouse where it can reach, and else sends the element the events.
func (t *Tab) strike(ctx context.Context, at spot, click bool) error {
	if !at.Reachable {
		return t.evaluate(ctx, nil, "dispatch", click)
	}
	events := []params{{"type": "mouseMoved"}}
	if click {
		events = append(events,
			params{"type": "mousePressed", "button": "left", "buttons": 1, "clickCount": 1},
			params{"type": "mouseReleased", "button": "left", "clickCount": 1})
	}
	for _, event := range events {
		event["x"], event["y"] = at.X, at.Y
		if err := t.send(ctx, "Input.dispatchMouseEvent", event, nil); err != nil {
			return err
		}
	}
	return nil
}
