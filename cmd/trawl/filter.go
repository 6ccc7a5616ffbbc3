package main

import (
	"github.com/spf13/pflag"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
)

// filterFlags holds --where and --sort, which the server checks.
type filterFlags struct {
	where []string
	sort  string
}

func (f *filterFlags) addFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.where, "where", nil, "write only the records that meet `CONDITION`, such as 'price>=10' or 'name~kettle'; repeat it for more")
	flags.Func("sort", "sort by the fields `A,B`; -A puts the greatest first", func(fields string) error {
		if f.sort != "" {
			f.sort += ","
		}
		f.sort += fields
		return nil
	})
}

// isWhole reports whether every record is written. Only then may a Markdown folder lose files.
func (f *filterFlags) isWhole() bool { return len(f.where) == 0 }

// tell lets a Markdown folder know if it gets only some records.
func (f *filterFlags) tell(out output.Records) {
	if folder, ok := out.(*output.Folder); ok && !f.isWhole() {
		folder.Filtered()
	}
}

// checkFiles refuses what could save other records' files. Those are listed from whole records, in which a name
// may mean another field than in rows.
func (f *filterFlags) checkFiles(files filesFlag, columns columnFlags) error {
	if files.wanted() && columns.Rows && !f.isWhole() {
		return exit.Usagef("--files with --where cannot take --rows; choose the fields with --columns")
	}
	return nil
}
