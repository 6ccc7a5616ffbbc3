package date

// joins reports whether the token at i follows a dash or a word such as "to", and returns the token before that.
func (t tokens) joins(i int) (before int, ok bool) {
	switch t.at(i).sign() {
	case "-", ".-", "~", "&":
		return i - 1, true
	}
	if word := t.at(i - 1).word; word == "to" || isRangeWord(word) {
		return i - 2, true
	}
	return 0, false
}

func isRangeWord(word string) bool {
	switch word {
	case "until", "till", "through", "and", "bis", "und", "au", "et", "a", "al", "y", "e", "ate", "tot", "en", "hingga", "sampai", "do", "az", "по", "до":
		return true
	}
	return false
}

// isNumbered reports whether the number at i counts something other than days, as in "Lot 12 - 15 July 2024".
func (t tokens) isNumbered(i int) bool {
	switch t.at(i - 1).word {
	case "lot", "no", "nr", "room", "issue", "vol", "week", "day", "part", "episode", "round", "stage", "session", "chapter", "page", "item":
		return t.at(i).sign() == "" || t.at(i).sign() == "."
	}
	return t.at(i).sign() == "#" || t.at(i-1).digits > 0 && t.at(i).gap != "" && t.at(i).gap == t.at(i).sign()
}

// firstOfRange finds the first date. If that ends a range whose beginning has no year, the beginning is in its start.
func (t tokens) firstOfRange() (written, bool) {
	for i := range t {
		if w, ok := t.dateAt(i); ok {
			w.start = t.startOf(&w)
			return w, true
		}
		// "July 15-17, 2024"
		if !t.at(i+1).isSmall() || t[i].months() == nil || isAlsoWord(t[i].word) {
			continue
		}
		for end := i + 2; end <= i+3; end++ {
			if before, ok := t.joins(end); ok && before == i+1 && t.at(end).isSmall() && t.at(end+1).isYear() {
				return written{from: i, to: end + 2, clockAt: end + 2, day: day{t[end+1].number, 0, t[i+1].number}, names: t[i].months()}, true
			}
		}
	}
	return written{}, false
}

// startOf reads the "15", "30 June", "June 30" or "30.06." of a range that ends with w.
func (t tokens) startOf(w *written) *written {
	i, ok := t.joins(w.from)
	if !ok && t.at(w.from-1).word != "" { // perhaps a weekday
		i, ok = t.joins(w.from - 1)
		ok = ok && (t.at(i).months() != nil || t.at(i-1).months() != nil || isWeekday(t.at(w.from-1).word))
	}
	if !ok || t[w.from].isYear() {
		return nil
	}
	a, b := t.at(i-1), t.at(i)
	switch {
	case w.names != nil && a.isSmall() && b.months() != nil:
		return &written{day: day{day: a.number}, names: b.months()}
	case w.names != nil && b.isSmall() && a.months() != nil:
		return &written{day: day{day: b.number}, names: a.months()}
	case w.separator != "" && a.isSmall() && b.isSmall() && b.sign() == w.separator:
		return &written{day: day{month: b.number, day: a.number}, separator: w.separator}
	case b.isSmall() && b.unit == noUnit && t[w.from].isSmall() && b.number < w.day.day && !t.isNumbered(i):
		return &written{day: day{day: b.number}}
	}
	return nil
}

func isWeekday(word string) bool {
	switch word {
	case "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}
