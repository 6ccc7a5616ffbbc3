package servers

// Inspection is what can be told of a data folder without starting or changing anything.
type Inspection struct {
	// HasDatabase is false of a folder that is yet to be used.
	HasDatabase bool
	// PostgresBin holds the programs that it runs or would run on, whose version is PostgresMajor.
	PostgresBin   string
	PostgresMajor int
}

// Inspect looks at a data folder, which need not exist.
func Inspect(dir string) (Inspection, error) {
	f, _, err := findFolder(Options{DataDir: dir, Postgres: true})
	if err != nil {
		return Inspection{}, err
	}
	major, err := (&cluster{dir: f.postgresDir()}).dataMajor()
	if err != nil {
		return Inspection{}, err
	}
	found, err := findPostgres(major)
	return Inspection{HasDatabase: major != anyMajor, PostgresBin: found.binDir, PostgresMajor: found.major}, err
}
