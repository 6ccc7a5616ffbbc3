package meta

// monthOf knows the months of English, German, French, Spanish and Indonesian. It returns 0 for any other word.
func monthOf(word string) int {
	switch word {
	case "jan", "january", "januar", "jänner", "janv", "janvier", "ene", "enero", "januari":
		return 1
	case "feb", "february", "februar", "fév", "févr", "février", "fevrier", "febrero", "februari", "pebruari":
		return 2
	case "mar", "march", "mär", "mrz", "märz", "maerz", "mars", "marzo", "maret":
		return 3
	case "apr", "april", "avr", "avril", "abr", "abril":
		return 4
	case "may", "mai", "mayo", "mei":
		return 5
	case "jun", "june", "juni", "juin", "junio":
		return 6
	case "jul", "july", "juli", "juil", "juillet", "julio":
		return 7
	case "aug", "august", "août", "aout", "ago", "agosto", "agu", "ags", "agt", "agustus":
		return 8
	case "sep", "sept", "september", "septembre", "septiembre", "setiembre":
		return 9
	case "oct", "october", "okt", "oktober", "octobre", "octubre":
		return 10
	case "nov", "november", "novembre", "noviembre", "nopember":
		return 11
	case "dec", "december", "dez", "dezember", "déc", "décembre", "dic", "diciembre", "des", "desember":
		return 12
	}
	return 0
}

// zoneOf knows the abbreviations that name one zone, which CST, IST and BST do not.
func zoneOf(word string) (hours int, ok bool) {
	switch word {
	case "z", "utc", "gmt":
		return 0, true
	case "cet", "mez":
		return 1, true
	case "cest", "mesz":
		return 2, true
	case "wib":
		return 7, true
	case "wita":
		return 8, true
	case "wit", "jst":
		return 9, true
	case "edt":
		return -4, true
	case "est":
		return -5, true
	case "pdt":
		return -7, true
	case "pst":
		return -8, true
	}
	return 0, false
}
