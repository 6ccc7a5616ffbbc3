package main

import (
	"fmt"
	"github.com/trawl/trawl/functions/internal/maintext/outline"
	"os"
	"strconv"
	"strings"
)

func env(k string, d int) int {
	if v, err := strconv.Atoi(os.Getenv(k)); err == nil {
		return v
	}
	return d
}
func debug(ss []*sample) {
	if os.Getenv("DUMP") != "" {
		f, _ := os.Create("/tmp/mt_dump.txt")
		defer f.Close()
		for _, s := range ss {
			t, _ := s.Write()
			n := 1
			tr := s.truth
			if s.kind == "articles" {
				n = 4
			} else {
				t = strings.ToLower(t)
				tr = strings.ToLower(tr)
			}
			w, g, b := overlap(tr, t, n)
			var sb strings.Builder
			fmt.Fprintf(&sb, "## %s %s F=%.3f P=%.2f R=%.2f w=%.0f %.60s\n", s.kind, s.id+string(s.class)+" ", 2*b/(w+g), b/g, b/w, w, s.title)
			for i, l := range s.Lines {
				if l.Kept != (s.labels[i] > .5) {
					c := "FN"
					if l.Kept {
						c = "FP"
					}
					fmt.Fprintf(&sb, "%s %d s=%d n=%d %.70q\n", c, i, s.Scores[i], l.To-l.From, s.Text[l.From:l.To])
				}
			}
			f.WriteString(sb.String())
		}
	}
	for _, o := range strings.Fields(os.Getenv("OFFS")) {
		outline.SetOff(o)
		fmt.Print(o, " ")
		report(ss)
	}
	outline.SetOff("")
	for _, o := range strings.Fields(os.Getenv("THS")) {
		v, _ := strconv.Atoi(o)
		outline.NewsThreshold = int32(v)
		fmt.Print(o, " ")
		report(ss)
	}
	if os.Getenv("ORACLE") != "" {
		outline.SetOff("plain,index,gaps,whole,head")
		for _, s := range ss {
			for i := range s.Scores {
				s.Scores[i] = int32((s.labels[i] - .5) * 2000)
			}
		}
		report(ss)
	}
}
