package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"
)

const starts = 9

// onePage times the whole command, at the default rate, on a site of one page. Without a limit it
// also asks for /sitemap.xml, and waits its turn for that.
func onePage(ctx context.Context, w io.Writer, o options) error {
	t := newTable(w, "flags", "on a new folder", fmt.Sprint("median of ", starts, " more"), "the slowest")
	for _, flags := range [][]string{{"--max-pages", "1"}, nil} {
		walls, err := timeStarts(ctx, embedded(o.trawl, flags...))
		if err != nil {
			return err
		}
		t.row(fmt.Sprint(flags), walls[0], median(walls[1:], time.Duration.Seconds), slices.Max(walls[1:]))
	}
	return t.flush()
}

// timeStarts crawls first on a new data folder, and then on the folder that this left.
func timeStarts(ctx context.Context, crawl crawler) (walls []time.Duration, err error) {
	err = inNewFolder(func(f folder) error {
		for range 1 + starts {
			site, err := generate(1, 1, 0)
			if err != nil {
				return err
			}
			r, err := crawl(ctx, f, site.seeds...)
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
	return walls, err
}
