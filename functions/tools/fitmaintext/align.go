package main

import "slices"

func count(set []bool) (n int) {
	for _, is := range set {
		if is {
			n++
		}
	}
	return n
}

// align reports which words of a page are those of the truth, each of which is used once. The
// longest common runs are matched first. starts has the first word of each line, and the page's end.
func align(page, truth []string, starts []int) []bool {
	const seed, maxPlaces = 3, 30
	places := map[[seed]string][]int{}
	for j := 0; j+seed <= len(truth); j++ {
		if key := [seed]string(truth[j:]); len(places[key]) < maxPlaces {
			places[key] = append(places[key], j)
		}
	}
	type run struct{ i, j, n int }
	var runs []run
	for i := 0; i+seed <= len(page); i++ {
		for _, j := range places[[seed]string(page[i:])] {
			if i > 0 && j > 0 && page[i-1] == truth[j-1] {
				continue
			}
			n := seed
			for i+n < len(page) && j+n < len(truth) && page[i+n] == truth[j+n] {
				n++
			}
			runs = append(runs, run{i, j, n})
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.n - a.n })
	matched, used := make([]bool, len(page)), make([]bool, len(truth))
	for _, r := range runs {
		if r.n-max(count(matched[r.i:][:r.n]), count(used[r.j:][:r.n])) < seed {
			continue
		}
		for k := range r.n {
			if !matched[r.i+k] && !used[r.j+k] {
				matched[r.i+k], used[r.j+k] = true, true
			}
		}
	}
	// A line too short for a run matches what is left of the truth, if it comes soon after a match.
	left := map[string]int{}
	for j, word := range truth {
		if !used[j] {
			left[word]++
		}
	}
	for l, from := range starts[:len(starts)-1] {
		line := page[from:starts[l+1]]
		if len(line) >= seed || count(matched[max(from-20, 0):min(from+20, len(page))]) < seed ||
			slices.ContainsFunc(line, func(word string) bool { return left[word] <= 0 }) {
			continue
		}
		for k, word := range line {
			matched[from+k] = true
			left[word]--
		}
	}
	return matched
}
