package demo

type tasting struct{ Title, Day string }

// tastings is a list that only a browser can read: a script draws it, two items to a click.
var tastings = []tasting{
	{"First flush", "Monday"},
	{"Roasted oolongs", "Tuesday"},
	{"Tea and cheese", "Wednesday"},
	{"Cold brewing", "Thursday"},
	{"Aged pu-erh", "Friday"},
}
