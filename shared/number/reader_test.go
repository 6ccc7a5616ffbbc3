package number_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/number"
	"github.com/trawl/trawl/shared/test/corpus"
)

// read returns a value, or "!" and the error.
func read(r *number.Reader, as, text string) string {
	var value any
	var err error
	switch as {
	case "integer":
		value, err = r.Integer(text)
	case "number":
		value, err = r.Number(text)
	case "price":
		value, err = r.Price(text)
	case "currency":
		value, err = r.Currency(text)
	default:
		value, err = number.Boolean(text)
	}
	if err != nil {
		return "!" + err.Error()
	}
	return fmt.Sprint(value)
}

// matches takes "!word" for any error with that word.
func matches(got, want string) bool {
	return got == want || got[0] == '!' && want[0] == '!' && strings.Contains(got, want[1:])
}

func TestATextOnItsOwn(t *testing.T) {
	for as, cases := range map[string]map[string]string{
		"integer": {
			"No. 0042": "42", "2,417 acres": "2417", "2.417": "2417", "12.5": "!whole", "12.00": "12", "3.4k stars": "3400", "1e3": "1000",
			"AB-77": "77", "10-20": "10", "−8": "-8", "low: -8 °C": "-8", "- 3 rooms": "3", "(57)": "57", "($57)": "-57", "-0": "0",
			"12,34,567": "1234567", "४२": "42", "１２，３４５": "12345", "none": "!no number", "1.2.3": "!points", "1e999": "!too long",
			"123456789012345678901234567890": "123456789012345678901234567890", strings.Repeat("9", 200): "!too long",
			"1億2000万": "120000000", "3千万": "30000000", "2 mil millones": "2000000000", "1万2": "!two ways", "1.250 million": "!locale",
		},
		"number": {
			"1,234": "!locale", "0,234": "0.234", "1234,567": "1234.567", "1 234,567": "1234.567", "1'234.50": "1234.50", "$1,234": "1234",
			"(2,500.10)": "-2500.10", "(12 reviews)": "12", "(3.5%)": "-3.5", "18.40-": "-18.40", "+.5": "0.5", "-.5": "-0.5", "٣٫١٤١": "3.141",
			"6.022e23": "6.022e23", "1,5E-3": "1.5e-3", "2.5 × 10⁻⁴": "2.5e-4", "5m": "5", "300 K": "300", "90M²": "90", "512B": "512", "1.2B": "1200000000",
			"2½ baths": "2.5", "½": "0.5", "2 1/3": "!fraction", "4.5/5": "4.5", "1.234,567.8": "!points", "1.2345k": "1234.5", "5千克": "5",
			"1/2 cup": "0.5", "3/4 in": "0.75", "1/3 cup": "!fraction", "1/2": "!fraction", "1-1/2 in": "1.5", "2 3/4 cups": "2.75", "1 1/3 cups": "!fraction", "4/5": "4", "4/5 in reviews": "4", "$5/2 items": "5", "Page 1/2": "1",
			"2024 sales: 40": "40", "Turnover in 2023/24: $7": "7", "Population (2020): 900": "900", "2024: 12": "12", "2000 rooms: all en suite": "2000", "3 items: 20 kg": "3",
			"COVID-19 cases: 40": "40", "ORD-0001": "1", "ORD-2024-0001": "2024", "ORD-7 (2 items)": "!regex",
			"10²": "100", "10⁻³": "0.001", "6.02×10²³": "6.02e23", "12 m²": "12", "12¹": "12", "2¹⁰": "!power", "4\u2063120 reviews": "4", "4 \u2063120": "4",
		},
		"price": {
			"$2,480.25": "2480.25", "7,50 €": "7.50", "1.450 €": "1450", "KWD 1.450": "1.450", "2 for £9": "9", "10–20 €": "10", "£5m": "5000000",
			"-$4.10": "-4.10", "$-4.10": "-4.10", "€ -4,10": "-4.10", "Lamp - $4": "4", "$(4.10)": "-4.10", "49,- €": "49", "12€99": "12.99", "$7. 50": "7.50",
			"Rs.500": "500", "$.40": "0.40", "20% off: 15.00": "15.00", "30%": "!no amount", "2031-04-17": "!no amount", "Gratis": "0",
			"Free delivery": "!no amount", "1万2800円": "12800", "1,2 Mio. €": "1200000", "₹2.5 Cr": "25000000", "250.00 Cr": "!two ways",
			"$19⁹⁹": "19.99", "19⁹⁹ €": "19.99", "19€⁹⁹": "19.99", "$1,299.⁹⁹": "1299.99", "$19 99": "19.99", "19 99 €": "19.99", "$19\u206399 each": "19.99", "$19\u2063120": "19",
			"$19.50¹²": "19.50", "$10²": "10", "$19 12 reviews": "19", "Size 42 19 €": "19", "99¢": "0.99", "99¢ (was $2)": "0.99", "50p": "!pence", "£1.50p": "1.50",
		},
		"currency": {
			"7,50 €": "EUR", "€": "EUR", "usd": "USD", "12 CAD": "CAD", "$12 CAD": "CAD", "$12 (in AUD)": "AUD", "R$ 9": "BRL", "$12": "!locale", "9 kr": "!locale",
			"40 czk": "CZK", "XOF 500": "XOF", "Prices in GBP": "GBP", "top 10": "!no currency", "12": "!no currency",
		},
		"boolean": {
			"Yes": "true", "NEIN": "false", " oui. ": "true", "✔️": "true", "✗ No": "false", "0": "false", "はい": "true", "Нет": "false",
			"yes no": "!neither", "": "!neither", "2": "!neither", "no idea": "!neither",
			"In stock (22 available)": "true", "Only 3 left in stock": "true", "0 in stock": "false", "In stock: 0": "false", "In stock: no": "false", "2 left": "true",
			"Availability: Out of stock": "false", "Sold out - notify me": "false", "Yes (2 spaces)": "true", "https://schema.org/InStock": "true", "out_of_stock": "false", "F": "false",
			"Available (soon)": "!neither", "In stock - 3 weeks": "!neither", "Price: 1": "!neither", "3 sold out": "!neither", "No. 5": "!neither",
			"In stock": "true", "Out of Stock!": "false", "Not available": "false", "Sold out": "false", "Inactive": "false", "Auf Lager": "true", "在庫なし": "false", "Available soon": "!neither",
		},
	} {
		for text, want := range cases {
			if got := read(number.NewReader(number.Settings{}, []string{text}, nil), as, text); !matches(got, want) {
				t.Errorf("%q as %s is %s, want %s", text, as, got, want)
			}
		}
	}
}

func TestWhatSettlesAnAmbiguousText(t *testing.T) {
	type s = number.Settings
	for _, c := range []struct {
		settings                    s
		as, text, own, others, want string
	}{
		{s{Locale: "de", PageLanguage: "en"}, "number", "1,234", "2.5", "", "1.234"},
		{s{Locale: "de"}, "integer", "1,234", "", "", "!whole"},
		{s{Locale: "es_MX"}, "number", "1,234", "", "", "1234"},
		{s{PageLanguage: "de"}, "integer", "1,234", "", "", "1234"},
		{s{PageLanguage: "en"}, "number", "1,234", "2,5", "", "1.234"},
		{s{PageLanguage: "no"}, "number", "1,234", "", "2.5", "1.234"},
		{s{PageLanguage: "x-default"}, "number", "1,234", "", "", "!locale"},
		{s{}, "number", "1,234", "", "9,876,543", "1234"},
		{s{}, "number", "1,234", "2,5|2.5", "", "!locale"},
		{s{Machine: true, PageLanguage: "de"}, "price", "1.234", "", "", "1.234"},
		{s{Machine: true}, "price", "1.234 €", "", "", "1234"},
		{s{}, "price", "1,789 €", "1,80 €", "", "1.789"},
		{s{}, "price", "$1,789", "1,80 €", "", "1789"},
		{s{}, "integer", "(57)", "12", "", "-57"},
		{s{}, "integer", "(57)", "(12)|0", "", "57"},
		{s{Locale: "en-CA", PageLanguage: "en-US"}, "currency", "$5", "", "", "CAD"},
		{s{PageLanguage: "en-US"}, "currency", "$5", "", "", "USD"},
		{s{PageLanguage: "en-US"}, "currency", "$5", "NZ$7", "", "USD"},
		{s{PageLanguage: "en-US"}, "currency", "$5", "$7 NZD", "", "NZD"},
		{s{PageLanguage: "zh-TW"}, "currency", "$5", "NT$5|¥500", "", "!locale"},
		{s{}, "currency", "¥500", "NT$5|$5", "", "!locale"},
		{s{}, "currency", "500元", "NT$5", "", "TWD"},
		{s{}, "currency", "50p", "£2", "", "GBP"},
		{s{PageLanguage: "en-US"}, "price", "$3.499", "", "", "3.499"},
		{s{PageLanguage: "en-US"}, "price", "$3,499", "", "", "3499"},
		{s{PageLanguage: "en-US"}, "price", "$3.499", "$1.200.000", "", "3499"},
		{s{PageLanguage: "en"}, "price", "1.450 €", "", "", "1450"},
		{s{PageLanguage: "en-GB"}, "price", "50p", "", "", "0.50"},
		{s{}, "price", "145.9p", "£2", "", "1.459"},
		{s{}, "price", "Call 555-1234", "", "", "!no amount"},
		{s{}, "price", "Call for price: +44 (0)20 7946 0000", "", "", "!no amount"},
		{s{}, "price", "Phone case 12.50", "", "", "12.50"},
		{s{}, "price", "£10 100 sold", "", "", "!of their own"},
		{s{}, "price", "$1 250 per month", "", "", "1250"},
		{s{}, "price", "$10 000 prize", "", "", "10000"},
		{s{PageLanguage: "es-CO"}, "price", "$12 500 unidad", "", "", "12500"},
		{s{}, "price", "Ships in 3 days", "$5|$6|7", "", "!among words"},
		{s{}, "price", "Price: 7", "$5|$6", "", "7"},
		{s{}, "price", "7", "$5|$6", "", "7"},
		{s{PageLanguage: "en-US"}, "currency", "$5", "7 NZD|7 AUD", "", "!locale"},
		{s{PageLanguage: "en"}, "currency", "$5", "", "", "!locale"},
		{s{PageLanguage: "en-GB"}, "currency", "$5", "", "", "!locale"},
		{s{PageLanguage: "da"}, "currency", "5 kr.", "", "", "DKK"},
	} {
		r := number.NewReader(c.settings, append(strings.Split(c.own, "|"), c.text), []string{c.others})
		if got := read(r, c.as, c.text); !matches(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

var locales = strings.Fields("en en-IN en-ZA de de-CH de-AT fr fr-CH es es-MX it pt pt-PT nl sv nb fi pl cs ru uk tr ja zh ko hi bn mr ar fa he th my id vi")

func TestOnlyKnownLocalesPass(t *testing.T) {
	for _, locale := range append([]string{"", "no", "pt_BR", "zh-Hant-TW", "en-DE"}, locales...) {
		if err := number.CheckLocale(locale); err != nil {
			t.Errorf("%q: %v", locale, err)
		}
	}
	for _, locale := range []string{"german", "xx", "und", "und-DE", "de DE"} {
		if number.CheckLocale(locale) == nil {
			t.Errorf("%q passed", locale)
		}
	}
}

func TestWhatALocaleWritesReadsBack(t *testing.T) {
	for _, locale := range locales {
		printer := message.NewPrinter(language.MustParse(locale))
		t.Run(locale, rapid.MakeCheck(func(t *rapid.T) {
			units := rapid.Int64Range(-1e13, 1e13).Draw(t, "units")
			places := rapid.IntRange(0, 4).Draw(t, "places")
			value := big.NewRat(units, []int64{1, 10, 100, 1000, 10000}[places])
			float, _ := value.Float64()
			text, want := printer.Sprintf(fmt.Sprintf("%%.%df", places), float), value.FloatString(places)
			r := number.NewReader(number.Settings{Locale: locale}, nil, nil)
			for _, c := range [][2]string{{"number", text}, {"number", "net " + text + " kg"}, {"price", text + "\u00a0€"}, {"price", "CHF " + text}} {
				if got := read(r, c[0], c[1]); got != want {
					t.Fatalf("%q as %s is %s, want %s", c[1], c[0], got, want)
				}
			}
			unaided := number.NewReader(number.Settings{}, []string{text}, nil)
			if got := read(unaided, "number", text); got != want && !matches(got, "!locale") {
				t.Fatalf("with no locale, %q is guessed to be %s", text, got)
			}
			if got := read(unaided, "integer", text); places == 0 && got != want {
				t.Fatalf("with no locale, %q is the integer %s", text, got)
			}
		}))
	}
}

func FuzzEveryValueIsAJSONNumber(f *testing.F) {
	for _, seed := range []string{"$1,234.50", "(1 234,5 €)", "1億2000万3千", "-.5e-3", "12€99", "1½k", "٣٫١٤", "10-20 Mio. €", "1\x012", "\xff1"} {
		f.Add(seed, "de")
	}
	f.Fuzz(func(t *testing.T, text, lang string) {
		r := number.NewReader(number.Settings{PageLanguage: lang}, []string{text}, nil)
		for _, as := range []string{"integer", "number", "price"} {
			got := read(r, as, text)
			if got[0] == '!' {
				continue
			}
			if !json.Valid([]byte(got)) || strings.Trim(got, "0123456789.e+-") != "" || as == "integer" && strings.ContainsAny(got, ".e") {
				t.Fatalf("%q as %s is %q", text, as, got)
			}
		}
		if got := read(r, "currency", text); got[0] != '!' && len(got) != 3 {
			t.Fatalf("%q has the currency %q", text, got)
		}
	})
}

func TestPricesFromRealPages(t *testing.T) {
	file, err := os.Open(corpus.Path(t, "corpora/prices/truth.json.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var truth map[string]string
	if err := json.NewDecoder(unzipped).Decode(&truth); err != nil {
		t.Fatal(err)
	}
	value := func(text string) string {
		if v, ok := new(big.Rat).SetString(text); ok {
			return v.String()
		}
		return ""
	}
	texts := slices.Sorted(maps.Keys(truth))
	for _, lang := range []string{"", "en"} {
		r, right := number.NewReader(number.Settings{PageLanguage: lang}, texts, nil), 0
		for _, text := range texts {
			if got := read(r, "price", text); value(got) == value(truth[text]) {
				right++
			} else {
				t.Logf("%q is %s, want %q", text, got, truth[text])
			}
		}
		t.Logf("language %q: %d of %d", lang, right, len(texts))
		if right*100 < len(texts)*97 {
			t.Error("that is less than 0.97")
		}
	}
}
