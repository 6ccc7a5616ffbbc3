package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"
)

const starts = 9

// onePage times the whole command on a site of one page, with no flags: first on a new data folder,
// and then on the folder that this left.
func onePage(ctx context.Context, w io.Writer, o options) error {
	var walls []time.Duration
	err := inNewFolder(func(f folder) error {
		for range 1 + starts {
			site, err := generate(1, 1, 0)
			if err != nil {
				return err
			}
			r, err := embedded(o.trawl)(ctx, f, site.seeds...)
			if site.stop(); err != nil {
				return err
			}
			if err := site.judge(r); err != nil {
				return err
			}
			walls = append(walls, r.wall.Round(time.Millisecond))
		}
		return nil
	})
	if err != nil {
		return err
	}
	t := newTable(w, "on a new folder", fmt.Sprint("median of ", starts, " more"), "the slowest")
	t.row(walls[0], median(walls[1:], time.Duration.Seconds), slices.Max(walls[1:]))
	return t.flush()
}
