package obstacle

import "strings"

// The lines of a list are in English, German, French, Spanish, Italian, Dutch, Portuguese and
// Indonesian, and for walls also in Polish, Swedish, Russian, Japanese and Chinese. 18 stands for any age limit.
var (
	// ageWording speaks to the visitor, which a text about age limits seldom does.
	ageWording = list(
		"are you 18|are you over 18|are you at least 18|are you above 18|are you of legal|are you over the|are you old enough|"+
			"you are 18|you are over 18|you are at least 18|you are of legal|you're 18|you're over 18|you're of legal|"+
			"must be 18|must be over 18|must be at least 18|must be of legal|need to be 18|to be of legal|be over the age|"+
			"i am 18|i am over 18|i am at least 18|i am of legal|i'm 18|i'm over 18|confirm your age|verify your age|"+
			"age verification|adults only|birth to enter|birth to continue|birth to access",
		"bist du 18|bist du schon 18|bist du über 18|bist du mindestens 18|sind sie 18|sind sie schon 18|sind sie über 18|"+
			"sind sie bereits 18|sie mindestens 18|du volljährig|sie volljährig|ich bin 18|ich bin über 18|ich bin mindestens 18|"+
			"ihr alter|dein alter|altersprüfung|altersverifi*|altersbestätigung|altersabfrage",
		"avez-vous 18|avez-vous plus de 18|avez-vous l'âge|êtes-vous majeur*|devez avoir l'âge|devez avoir 18|devez avoir au moins 18|"+
			"devez être majeur*|devez être en âge|j'ai 18|j'ai plus de 18|je suis majeur*|votre âge|vérification de l'âge",
		"eres mayor de|es usted mayor de|ser mayor de|soy mayor de|tienes 18|tienes más de 18|tienes la edad|tener 18|tu edad|"+
			"su edad|verificación de edad",
		"sei maggiorenne|essere maggiorenn*|sono maggiorenne|hai 18|hai almeno 18|hai più di 18|hai compiuto 18|hai l'età|"+
			"avere almeno 18|la tua età|verifica dell'età",
		"ben je 18|ben jij 18|bent u 18|ben je ouder dan 18|bent u ouder dan 18|ik ben 18|18 jaar of ouder|je leeftijd|uw leeftijd|"+
			"leeftijdscontrole|leeftijdscheck|leeftijdsverificatie",
		"você tem 18|tem mais de 18|tens mais de 18|é maior de|ser maior de|sou maior de|tem idade legal|sua idade|verificação de idade",
		"anda berusia 18|anda sudah berusia|anda berumur 18|kamu berusia 18|harus berusia|saya berusia 18|usia anda|umur anda|verifikasi usia",
	)
	// ageQuestions ask the visitor's age outright, or refuse it, so they need no button to be a gate's.
	ageQuestions = list(
		"are you 18|are you over 18|are you at least 18|are you above 18|are you aged 18|are you older than 18|are you of legal|are you legal drinking|are you over the age|are you of age|"+
			"are you of drinking age|are you old enough|have you reached the legal|confirm your age|verify your age|confirm you are 18|confirm that you are 18|confirm you are over 18|"+
			"confirm that you are over 18|confirm you are at least 18|confirm that you are at least 18|confirm you are of legal|confirm that you are of legal|confirm you're 18|"+
			"confirm you're over 18|confirm you're of legal|you are not old enough|you're not old enough|you are too young|you're too young",
		"bist du 18|bist du schon 18|bist du bereits 18|bist du über 18|bist du mindestens 18|sind sie 18|sind sie schon 18|sind sie über 18|sind sie bereits 18|sind sie mindestens 18|"+
			"bist du volljährig|sind sie volljährig|bestätige dein alter|bestätigen sie ihr alter",
		"avez-vous 18|avez-vous plus de 18|avez-vous au moins 18|avez-vous l'âge|êtes-vous majeur*|êtes-vous en âge|confirmer votre âge|confirmez votre âge",
		"eres mayor de|es usted mayor de|tienes 18|tienes más de 18|tienes la edad|confirma tu edad|verifica tu edad",
		"sei maggiorenne|hai 18|hai almeno 18|hai più di 18|hai compiuto 18|hai l'età|conferma la tua età",
		"ben je 18|ben jij 18|bent u 18|ben je ouder dan 18|bent u ouder dan 18|bevestig je leeftijd",
		"você tem 18|tem mais de 18|tens mais de 18|você é maior de|confirme sua idade", "apakah anda berusia 18|apakah anda sudah berusia",
		"czy masz 18|czy masz ukończone 18|czy jesteś pełnoletni*|czy jesteś osobą pełnoletnią", "är du 18|är du över 18|har du fyllt 18",
		"вам есть 18|вам уже есть 18|вам исполнилось 18|вам уже исполнилось 18|подтвердите свой возраст|подтвердите ваш возраст",
		"18歳以上ですか|18才以上ですか", "是否已满18|是否年满18|是否已年满18|是否已滿18|是否年滿18",
	)
	// ageLimits are a gate's only beside entryWording.
	ageLimits = list(
		"drinking age|legal age|age restricted|18 years|18 or older|18 or over|18 and over|18 and older|over 18|over the age of 18", "ab 18|volljährig*", "âge légal|personnes majeures",
		"mayores de|edad legal", "maggiorenni", "maiores de 18", "pełnoletni*", "старше 18|совершеннолетн*",
	)
	// entryWording makes a sentence one about the site that the visitor has come to.
	entryWording = list(
		"this site|this website|this web site|our site|our website|the site|the website|this page|this content|to continue|to proceed|by entering|please confirm",
		"diese seite|diese website|diese webseite|unsere website|unsere seite", "ce site|notre site", "este sitio|esta web|nuestro sitio", "questo sito|nostro sito",
		"deze site|deze website|onze website", "este site|nosso site", "situs ini", "strona|strony", "сайт*",
	)
	// ageHeadings are all that a gate's title or heading says.
	ageHeadings = list(
		"age verification|age verification required|age check|age gate|age confirmation", "altersprüfung|altersverifikation|altersabfrage|altersbestätigung", "vérification de l'âge",
		"verificación de edad", "verifica dell'età", "leeftijdscontrole|leeftijdscheck", "verificação de idade", "verifikasi usia", "weryfikacja wieku", "年齢確認|年齢認証",
	)
	// answerOpenings start the labels that stand beside a confirming one, or for it.
	answerOpenings = list("no|nope|not yet|i am|i'm|let me|take me|leave|exit", "nein|ich bin", "non|je suis|j'ai", "soy", "nee", "não", "tidak", "tak|nie", "nej", "да|нет", "はい|いいえ", "是|否")
	birthWording   = list(
		"date of birth|year of birth|birth date|birthdate|birthday|birth year|were you born", "geburtsdatum|geburtsjahr",
		"de naissance", "de nacimiento", "di nascita", "geboortedatum|geboortejaar", "de nascimento", "tanggal lahir|tahun lahir",
	)
	// consentWording is common to walls and banners.
	consentWording = list("cookie*|consent*|your privacy", "einwilligung|zustimmung|tracking", "traceurs", "consenso", "toestemming", "persetujuan|kuki")
	// wallWording makes going on depend on the answer.
	wallWording = list(
		"before you continue|consent required|consent is required|consent to continue|cookies to continue|must accept|"+
			"to continue please accept|to continue accept|cookie wall",
		"bevor sie fortfahren|bevor sie zu|bevor du fortfährst|um fortzufahren|weiter mit werbung|mit werbung weiterlesen",
		"avant de continuer|avant d'accéder|cookies pour continuer|devez accepter", "antes de continuar|antes de ir a|cookies para continuar|debes aceptar",
		"prima di continuar*|cookie per continuar*|devi accettare", "voordat je verdergaat|voordat u verdergaat|om verder te gaan|cookiemuur",
		"antes de prosseguir|deve aceitar", "sebelum melanjutkan|sebelum anda melanjutkan|cookie untuk melanjutkan",
	)

	// A confirming control's label is one of confirmLabels, or starts with one of confirmOpenings.
	confirmLabels = list(
		"enter|enter site|enter the site|enter website|enter the website|enter here|enter now|continue|continue to site|continue to the site|proceed|ok|18|over 18|18 or older",
		"weiter|eintreten|betreten|seite betreten|fortfahren", "entrer|entrer sur le site|continuer|valider", "entrar|ingresar|continuar",
		"entra|continua|accedi al sito", "doorgaan|verder|ga verder", "prosseguir", "masuk|lanjut|lanjutkan",
	)
	confirmOpenings = list(
		"yes|i am 18|i am over|i am at least|i am of legal|i'm 18|i'm over|i agree|i accept|i confirm|agree|accept*|allow all|confirm*|verify",
		"ja|ich bin 18|ich bin über|ich bin mindestens|ich stimme zu|alle akzeptieren|akzeptieren|zustimmen|einverstanden|bestätigen",
		"oui|j'ai 18|j'ai plus|je suis majeur*|j'accepte|tout accepter", "sí|soy mayor|acept*", "sono maggiorenne|ho 18|ho più|accett*|conferm*",
		"ik ben 18|akkoord|ik ga akkoord|alles accepteren|bevestig*", "sim|sou maior|tenho mais|aceit*|concordo", "ya|saya berusia|setuju|saya setuju|terima semua|konfirmasi",
	)
	// smallPrint marks the sentences that a gate has besides its question.
	smallPrint = list(
		"welcome|site|website|enter*|terms|privacy|policy|copyright|responsib*|remember me|your country|minors|adult*|personali*|ads|partner*|your data",
		"willkommen|webseite|seite|datenschutz*|nutzungsbedingungen|impressum|verantwortung*|werbung|daten",
		"bienvenue|conditions|confidentialité|modération|données|partenaires", "bienvenid*|sitio|términos|privacidad|responsab*|datos",
		"benvenut*|sito|termini|dati", "welkom|voorwaarden|privacybeleid|verantwoord*|gegevens", "bem-vind*|termos|privacidade|moderação|dados",
		"selamat datang|situs|syarat|privasi",
	)
	// pollWording asks for a yes or no that opens nothing.
	pollWording = list("helpful|useful", "hilfreich", "utile", "útil", "nuttig", "membantu")
)

// HasGateWording reports whether text asks for the visitor's age, or makes consent a condition of
// going on. A cookie notice does neither. It is one sign of a gate, and no proof.
func HasGateWording(text string) bool {
	text = fold(text)
	return ageWording.in(text) || ageQuestions.in(text) || consentWording.in(text) && wallWording.in(text)
}

// demandsAge reports whether a sentence asks the visitor's age, or makes it a condition of entry.
func demandsAge(sentence string) bool {
	entry := entryWording.in(sentence) || strings.HasSuffix(sentence, " to enter ")
	return ageQuestions.in(sentence) || entry && (ageWording.in(sentence) || ageLimits.in(sentence))
}
