package date

import (
	"strings"
	"time"
)

// namedZone is a zone that is spelt out, and the offset in minutes of its standard time.
type namedZone struct {
	load     func() (*time.Location, error)
	standard int
}

// zoneNames is keyed by what stands before "time", or after "heure de".
var zoneNames = func() map[string]namedZone {
	byName := map[string]namedZone{}
	for _, z := range []struct {
		id       string
		standard int
		names    string
	}{
		{"UTC", 0, "universal,coordinated universal,greenwich,greenwich mean,zulu"},
		{"America/New_York", -300, "eastern,us eastern,new york,toronto"}, {"America/Chicago", -360, "central,us central,chicago"},
		{"America/Denver", -420, "mountain,us mountain,denver"}, {"America/Los_Angeles", -480, "pacific,us pacific,los angeles,california,vancouver"},
		{"America/Halifax", -240, "atlantic"}, {"America/Anchorage", -540, "alaska"}, {"Pacific/Honolulu", -600, "hawaii"},
		{"America/Phoenix", -420, "arizona"}, {"America/Sao_Paulo", -180, "brasilia,sao paulo"}, {"America/Mexico_City", -360, "mexico city"},
		{"Europe/London", 0, "uk,british,london"}, {"Europe/Lisbon", 0, "western european,lisbon,lisboa"},
		{"Europe/Berlin", 60, "central european,central europe,mitteleuropaische,mitteleuropaischer,german,deutscher,berlin,paris,madrid,rome,amsterdam,brussels,zurich,vienna,stockholm,warsaw"},
		{"Europe/Athens", 120, "eastern european,athens,helsinki"}, {"Europe/Moscow", 180, "moscow"}, {"Europe/Istanbul", 180, "turkey,istanbul"},
		{"Africa/Lagos", 60, "west africa"}, {"Africa/Johannesburg", 120, "south africa,south african"}, {"Africa/Nairobi", 180, "east africa"},
		{"Asia/Dubai", 240, "gulf,dubai,uae"}, {"Asia/Kolkata", 330, "india,indian"}, {"Asia/Bangkok", 420, "bangkok"}, {"Asia/Singapore", 480, "singapore"},
		{"Asia/Shanghai", 480, "china,beijing,shanghai,北京时间"}, {"Asia/Hong_Kong", 480, "hong kong"}, {"Asia/Tokyo", 540, "japan,tokyo,日本時間"}, {"Asia/Seoul", 540, "korea,seoul,한국시간"},
		{"Australia/Sydney", 600, "australian eastern,sydney,melbourne,canberra"}, {"Australia/Brisbane", 600, "brisbane,queensland"},
		{"Australia/Adelaide", 570, "australian central,adelaide"}, {"Australia/Perth", 480, "australian western,perth"}, {"Pacific/Auckland", 720, "new zealand,nz,auckland"},
	} {
		zone := namedZone{lazyZone(z.id), z.standard}
		for name := range strings.SplitSeq(z.names, ",") {
			byName[name] = zone
		}
	}
	return byName
}()

// maxZoneWords bounds the words of a zone's name.
const maxZoneWords = 5

// spelledZoneAt reads a zone such as "Eastern Time", "heure de Paris" or "Europe/Berlin". It takes no token if there is none.
func (t tokens) spelledZoneAt(i int) (z writtenZone, to int) {
	if t.at(i+1).gap == "/" && t.at(i+1).word != "" && among(t.at(i).word, "africa america antarctica asia atlantic australia europe indian pacific us canada etc") {
		return t.zoneIDAt(i)
	}
	var words []string
	for j := i; j < i+maxZoneWords && t.at(j).word != "" && (j == i || t[j].sign() == ""); j++ {
		words = append(words, t[j].word)
	}
	for n, word := range words {
		// "End time: 16:00" is a label.
		if next := t.at(i + n + 1); n > 0 && (word == "time" || word == "zeit") {
			if z = zoneNamed(words[:n]); z.place != nil || z.name != "" && next.sign() != ":" && (next.digits == 0 || next.sign() != "") {
				return z, i + n + 1
			}
			return writtenZone{}, i
		}
	}
	if len(words) > 1 && among(words[0], "heure hora horario ora") {
		return zoneNamed(words[1:]), i + len(words)
	}
	// With no "time", "Central Park" and "London" are places.
	if len(words) > 0 && (among(words[len(words)-1], "eastern central mountain pacific standard daylight") || isEastAsian([]rune(words[0])[0])) {
		if z = zoneNamed(words); z.place != nil {
			return z, i + len(words)
		}
	}
	return writtenZone{}, i
}

// zoneNamed gives no zone for words such as "local", and one with no place for a name that is not known.
func zoneNamed(words []string) writtenZone {
	if among(words[len(words)-1], "local locale lokaler start starting end closing opening kickoff off run running show on any first last full part this next same real") {
		return writtenZone{}
	}
	z, season := writtenZone{name: strings.Join(words, " "), isSpelled: true}, ""
	name := strings.TrimSuffix(strings.TrimSuffix(z.name, " savings"), " saving")
	if last := strings.LastIndexByte(name, ' '); last > 0 && among(name[last+1:], "standard daylight summer") {
		name, season = name[:last], name[last+1:]
	}
	known, ok := zoneNames[name]
	switch {
	case !ok:
	case season == "":
		z.place, _ = known.load() // with no place, the zone is refused
	case season == "standard":
		z.place = time.FixedZone("", known.standard*60)
	default:
		z.place = time.FixedZone("", (known.standard+60)*60)
	}
	return z
}

// zoneIDAt reads a name from the IANA database.
func (t tokens) zoneIDAt(i int) (z writtenZone, to int) {
	var id strings.Builder
	for to = i; to < i+maxZoneWords && t.at(to).word != "" && (to == i || t[to].gap == "/" || t[to].gap == "_"); to++ {
		if to > i {
			id.WriteString(t[to].gap)
		}
		if word := t[to].word; among(word, "us utc") || !isASCII(word) {
			id.WriteString(strings.ToUpper(word))
		} else {
			id.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	z = writtenZone{name: id.String(), isSpelled: true}
	z.place, _ = time.LoadLocation(z.name) // with no place, the zone is refused
	return z, to
}
