package date

import (
	"slices"
	"strings"
	"sync"
)

// monthNames has each language's twelve months. A month's first spelling is the one in a full date.
var monthNames = map[string]string{
	"en": "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept october/oct november/nov december/dec",
	"de": "januar/jan/jänner/jän februar/feb/febr/feber märz/mär/mrz/maerz april/apr mai juni/jun juli/jul august/aug september/sep/sept oktober/okt november/nov dezember/dez",
	"nl": "januari/jan februari/feb maart/mrt april/apr mei juni/jun juli/jul augustus/aug september/sep/sept oktober/okt november/nov december/dec",
	"sv": "januari/jan februari/feb/febr mars/mar april/apr maj juni/jun juli/jul augusti/aug september/sep/sept oktober/okt november/nov december/dec",
	"da": "januar/jan februar/feb marts/mar april/apr maj juni/jun juli/jul august/aug september/sep oktober/okt november/nov december/dec",
	"no": "januar/jan februar/feb mars/mar april/apr mai juni/jun juli/jul august/aug september/sep oktober/okt november/nov desember/des",
	"fr": "janvier/janv/jan février/févr/fév mars/mar avril/avr mai juin juillet/juil/juill août septembre/sept/sep octobre/oct novembre/nov décembre/déc",
	"es": "enero/ene febrero/feb marzo/mar abril/abr mayo/may junio/jun julio/jul agosto/ago septiembre/setiembre/sep/sept/set octubre/oct noviembre/nov diciembre/dic",
	"pt": "janeiro/jan fevereiro/fev março/mar abril/abr maio/mai junho/jun julho/jul agosto/ago setembro/set outubro/out novembro/nov dezembro/dez",
	"it": "gennaio/gen febbraio/feb marzo/mar aprile/apr maggio/mag giugno/giu luglio/lug agosto/ago settembre/set/sett ottobre/ott novembre/nov dicembre/dic",
	"ro": "ianuarie/ian februarie/feb martie/mar aprilie/apr mai iunie/iun iulie/iul august/aug septembrie/sept octombrie/oct noiembrie/nov decembrie/dec",
	"id": "januari/jan februari/feb/pebruari maret/mar april/apr mei juni/jun juli/jul agustus/agu/ags/agt/agust september/sep oktober/okt november/nov/nopember desember/des",
	"ms": "januari/jan februari/feb mac april/apr mei jun julai/jul ogos/ogo september/sep oktober/okt november/nov disember/dis",
	"tr": "ocak/oca şubat/şub mart/mar nisan/nis mayıs/may haziran/haz temmuz/tem ağustos/ağu eylül/eyl ekim/eki kasım/kas aralık/ara",
	"hu": "január/jan február/febr március/márc április/ápr május/máj június/jún július/júl augusztus/aug szeptember/szept október/okt november/nov december/dec",
	"fi": "tammikuuta/tammikuu/tammik helmikuuta/helmikuu/helmik maaliskuuta/maaliskuu/maalisk huhtikuuta/huhtikuu/huhtik toukokuuta/toukokuu/toukok kesäkuuta/kesäkuu/kesäk " +
		"heinäkuuta/heinäkuu/heinäk elokuuta/elokuu/elok syyskuuta/syyskuu/syysk lokakuuta/lokakuu/lokak marraskuuta/marraskuu/marrask joulukuuta/joulukuu/jouluk",
	"pl": "stycznia/styczeń/sty lutego/luty/lut marca/marzec/mar kwietnia/kwiecień/kwi maja/maj czerwca/czerwiec/cze " +
		"lipca/lipiec/lip sierpnia/sierpień/sie września/wrzesień/wrz października/październik/paź listopada/listopad/lis grudnia/grudzień/gru",
	"cs": "ledna/leden/led února/únor/úno března/březen/bře dubna/duben/dub května/květen/kvě června/červen/čvn " +
		"července/červenec/čvc srpna/srpen/srp září/zář října/říjen/říj listopadu/listopad/lis prosince/prosinec/pro",
	"sk": "januára/január februára/február marca/marec apríla/apríl mája/máj júna/jún júla/júl augusta/august septembra/september októbra/október novembra/november decembra/december",
	"hr": "siječnja/siječanj/sij veljače/veljača/velj ožujka/ožujak/ožu travnja/travanj/tra svibnja/svibanj/svi lipnja/lipanj/lip " +
		"srpnja/srpanj/srp kolovoza/kolovoz/kol rujna/rujan/ruj listopada/listopad/lis studenoga/studenog/studeni/stu prosinca/prosinac/pro",
	"ru": "января/январь/янв февраля/февраль/фев/февр марта/март/мар апреля/апрель/апр мая/май июня/июнь/июн " +
		"июля/июль/июл августа/август/авг сентября/сентябрь/сен/сент октября/октябрь/окт ноября/ноябрь/ноя/нояб декабря/декабрь/дек",
	"uk": "січня/січень/січ лютого/лютий/лют березня/березень/бер квітня/квітень/квіт травня/травень/трав червня/червень/черв " +
		"липня/липень/лип серпня/серпень/серп вересня/вересень/вер жовтня/жовтень/жовт листопада/листопад/лист грудня/грудень/груд",
	"el": "ιανουαρίου/ιανουάριος/ιαν φεβρουαρίου/φεβρουάριος/φεβ μαρτίου/μάρτιος/μαρ απριλίου/απρίλιος/απρ μαΐου/μάιος/μαΐ ιουνίου/ιούνιος/ιουν " +
		"ιουλίου/ιούλιος/ιουλ αυγούστου/αύγουστος/αυγ σεπτεμβρίου/σεπτέμβριος/σεπ οκτωβρίου/οκτώβριος/οκτ νοεμβρίου/νοέμβριος/νοε δεκεμβρίου/δεκέμβριος/δεκ",
	"ar": "يناير فبراير مارس أبريل/ابريل/إبريل مايو يونيو يوليو أغسطس/اغسطس سبتمبر أكتوبر/اكتوبر نوفمبر ديسمبر",
	"hi": "जनवरी फ़रवरी/फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर/सितम्बर अक्टूबर/अक्तूबर नवंबर/नवम्बर दिसंबर/दिसम्बर",
	"th": "มกราคม/มค กุมภาพันธ์/กพ มีนาคม/มีค เมษายน/เมย พฤษภาคม/พค มิถุนายน/มิย กรกฎาคม/กค สิงหาคม/สค กันยายน/กย ตุลาคม/ตค พฤศจิกายน/พย ธันวาคม/ธค",
}

// MonthNames returns a language's months in lower case, as a full date spells them. It is nil for a language with none.
func MonthNames(language string) (names []string) {
	for spellings := range strings.FieldsSeq(monthNames[language]) {
		first, _, _ := strings.Cut(spellings, "/")
		names = append(names, first)
	}
	return names
}

// monthMeaning is a month that a name stands for, and the languages in which it does.
type monthMeaning struct {
	month     int
	languages []string
}

// monthsByName is keyed by folded names.
var monthsByName = sync.OnceValue(func() map[string][]monthMeaning {
	months := map[string][]monthMeaning{}
	for language, names := range monthNames {
		for i, spellings := range strings.Fields(names) {
			for name := range strings.SplitSeq(spellings, "/") {
				name = fold(name)
				at := slices.IndexFunc(months[name], func(m monthMeaning) bool { return m.month == i+1 })
				if at < 0 {
					at, months[name] = len(months[name]), append(months[name], monthMeaning{month: i + 1})
				}
				months[name][at].languages = append(months[name][at].languages, language)
			}
		}
	}
	return months
})

// isAlsoWord holds for the short names that are everyday words too, as in "Pro 14 2023". Their languages put the day first.
func isAlsoWord(name string) bool {
	switch name {
	case "pro", "mac", "gen", "set", "out", "mag", "led", "dub", "lip", "sie", "tem", "ara", "лист":
		return true
	}
	return false
}

// only returns the one choice that fits.
func only[T any](choices []T, fits func(T) bool) (choice T, ok bool) {
	i := slices.IndexFunc(choices, fits)
	if i < 0 || slices.ContainsFunc(choices[i+1:], fits) {
		return choice, false
	}
	return choices[i], true
}
