package urllist

import "slices"

// ChooseColumn finds the URL column of a table that is no file, by the rules for one that is. rows
// are its first. It gives -1 if no column could be it, and a [*ColumnError] if several could.
func ChooseColumn(names []string, rows [][]string, asked string) (int, error) {
	var sample []string
	if i := slices.IndexFunc(rows, func(row []string) bool { return slices.ContainsFunc(row, isURL) }); i >= 0 {
		sample = withoutGaps(rows[i], rows)
	}
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = column{key: name, name: name, sample: cellAt(sample, i)}
	}
	return choose(columns, asked)
}
