package obstacle

// The lines of a list are in English, German, French, Spanish, Italian, Dutch, Portuguese and
// Indonesian. 18 stands for any age limit.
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
	birthWording = list(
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
	return ageWording.in(text) || consentWording.in(text) && wallWording.in(text)
}

func mayBeGate(folded string) bool {
	return consentWording.in(folded) || birthWording.in(folded) || ageWording.in(folded)
}
