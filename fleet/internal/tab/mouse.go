package tab

import (
	"context"
	"time"
)

// mouse hovers over and clicks the element that a script has chosen.
type mouse struct {
	nav     *navigator
	scripts *scripts
}

// spot is where the element that a script has chosen is in the window.
type spot struct {
	X, Y float64
	// Reachable is false if the element is covered, as by a cookie banner, or will not keep still.
	Reachable bool
}

// point moves the mouse to the chosen element, and may click it.
func (m *mouse) point(ctx context.Context, click bool) error {
	at, err := m.aim(ctx)
	if err != nil {
		return err
	}
	return m.strike(ctx, at, click)
}

// aim brings the chosen element into the window, and waits for it to come to rest.
func (m *mouse) aim(ctx context.Context) (spot, error) {
	var at spot
	still, err := m.nav.poll(ctx, time.Second, func() (bool, error) {
		last := at
		err := m.scripts.evaluate(ctx, &at, "aim")
		return at == last, err
	})
	at.Reachable = at.Reachable && still
	return at, err
}

// strike uses the real mouse where it can reach, and else sends the element the events.
func (m *mouse) strike(ctx context.Context, at spot, click bool) error {
	if !at.Reachable {
		return m.scripts.evaluate(ctx, nil, "dispatch", click)
	}
	events := []params{{"type": "mouseMoved"}}
	if click {
		events = append(events,
			params{"type": "mousePressed", "button": "left", "buttons": 1, "clickCount": 1},
			params{"type": "mouseReleased", "button": "left", "clickCount": 1})
	}
	for _, event := range events {
		event["x"], event["y"] = at.X, at.Y
		if err := m.nav.send(ctx, "Input.dispatchMouseEvent", event, nil); err != nil {
			return err
		}
	}
	return nil
}
