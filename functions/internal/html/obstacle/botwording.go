package obstacle

// The lines of these lists are in the languages of wording.go.
var (
	// challengeWording tells a visitor that it is being tested.
	challengeWording = list(
		"checking your browser|verifying your browser|checking your connection|verifying your connection|verifying your request|checking if the site connection|"+
			"browser is being checked|browser is being verified|request is being verified|we check your browser|we verify your browser|"+
			"you are human|you are a human|you're human|you're a human|you are a real person|you're a real person|you are a real visitor|"+
			"are you a robot|are you a bot|are you a human|are you human|robot or human|not a robot|not a bot|aren't a robot|aren't a bot|unusual traffic|"+
			"pardon our interruption|pardon the interruption|complete the security check|complete the captcha|solve the captcha|you have been blocked|"+
			"enable javascript and cookies to continue|incapsula incident id|your browser is solving|your browser must solve",
		"sie ein mensch sind|du ein mensch bist|sind sie ein mensch|kein roboter|kein bot|browser wird überprüft|browser wird geprüft|prüfen ihren browser|überprüfen ihren browser|überprüfung ihres browsers",
		"vous êtes humain|vous êtes un humain|êtes-vous humain|êtes-vous un humain|êtes-vous un robot|pas un robot|pas un bot|vérification de votre navigateur|vérifions votre navigateur",
		"eres humano|eres un humano|eres un robot|eres un bot|es un ser humano|no soy un robot|no es un robot|comprobando tu navegador|comprobando su navegador|verificando tu navegador|verificando su navegador",
		"essere umano|sei un robot|sei un bot|sia un robot|sia un bot|sei umano|verifica del browser|controllo del browser",
		"een mens bent|geen robot|geen bot|browser wordt gecontroleerd", "é humano|é um robô|é um bot|não sou um robô|verificando seu navegador|verificando o seu navegador",
		"anda manusia|bukan robot|bukan bot|memeriksa browser anda",
		"jesteś botem|jesteś robotem|jesteś człowiekiem|sprawdzanie przeglądarki", "inte är en robot|inte är en bot|du är en människa",
		"вы не робот|вы не бот|я не робот|вы человек|проверка браузера|проверка вашего браузера|проверяем ваш браузер",
		"ロボットではない|ロボットではありません|ボットではない|ボットでないこと|人間であることを|ブラウザを確認して", "不是机器人|不是機器人|是否是真人|您是真人|正在检查您的浏览器",
	)
	// verdictWording tells a visitor that it has been taken for a robot, or turned away.
	verdictWording = list(
		"you were a bot|you are a bot|you're a bot|you might be a bot|you may be a bot|you were a robot|you are a robot|you might be a robot|you may be a robot|"+
			"looks automated|look automated|looked automated|appears to be automated|appear to be automated|seems automated|as automated|looks like a bot|like a robot|"+
			"detected automated|detected unusual|detected suspicious|detected bot|noticed unusual|automated traffic detected|bot detected|bot activity detected|automated access detected|"+
			"traffic from your network|traffic from your computer|traffic from your ip|activity from your network|activity from your computer|activity from your ip|"+
			"requests from your network|requests from your computer|requests from your ip|many requests from your|unusual traffic from your|"+
			"unusual activity from your|suspicious activity from your|be sending automated|is sending automated|are using automation tools|"+
			"you have been blocked|you've been blocked|request has been blocked|request was blocked|access has been blocked|ip has been blocked|address has been blocked|"+
			"requested url was rejected|access to this page has been denied|incapsula incident id",
		"für einen bot|für einen roboter|sie ein bot sind|als automatisiert|als bot|ungewöhnlichen datenverkehr|ungewöhnliche aktivität*|automatisierte anfragen|automatisierte zugriffe|"+
			"anfrage wurde blockiert|zugriff wurde blockiert|zugriff wurde gesperrt|sie wurden blockiert",
		"vous êtes un robot|vous étiez un robot|pour un robot|avez été bloqué*|requête a été bloquée|accès a été bloqué|trafic inhabituel|activité inhabituelle|trafic automatisé|requêtes automatisées",
		"que eres un bot|que eres un robot|que es un robot|que es un bot|has sido bloqueado|ha sido bloquead*|tráfico inusual|actividad inusual|tráfico automatizado|solicitudes automatizadas",
		"che tu sia un bot|che tu sia un robot|sei stato bloccato|richiesta è stata bloccata|traffico insolito|traffico automatizzato|attività insolita",
		"een bot bent|een robot bent|verzoek is geblokkeerd|bent geblokkeerd|ongebruikelijk verkeer|geautomatiseerd verkeer",
		"você foi bloqueado|acesso foi bloqueado|tráfego incomum|tráfego automatizado|atividade incomum", "anda telah diblokir|lalu lintas yang tidak wajar",
		"nietypowy ruch|zostałeś zablokowany", "ovanlig trafik", "похожи на автоматические|подозрительный трафик|подозрительную активность|вы были заблокированы",
		"通常と異なるトラフィック|アクセスがブロックされ", "异常流量|访问被拦截",
	)
	// wallHeadings may head other pages too, so each counts only as a whole heading, and beside another sign.
	wallHeadings = list(
		"just a moment|one moment|one moment please|one more step|hold on|attention required|security check|security checkpoint|security verification|browser check|"+
			"browser verification|bot check|robot check|bot verification|bot detection|bot protection|human verification|verification required|verifying|client challenge|ddos protection|"+
			"access denied|access blocked|access restricted|blocked|request blocked|request rejected|forbidden|403 forbidden",
		"einen moment|einen moment bitte|nur einen moment|sicherheitsprüfung|sicherheitsüberprüfung|sicherheitsabfrage|zugriff verweigert|zugriff blockiert|zugriff gesperrt",
		"un instant|vérification de sécurité|accès refusé|accès bloqué", "un momento|verificación de seguridad|comprobación de seguridad|acceso denegado|acceso bloqueado",
		"controllo di sicurezza|verifica di sicurezza|accesso negato", "even geduld|beveiligingscontrole|toegang geweigerd", "um momento|verificação de segurança|acesso negado",
		"tunggu sebentar|akses ditolak", "odmowa dostępu", "åtkomst nekad", "один момент|проверка безопасности|доступ запрещен|доступ ограничен", "しばらくお待ちください", "请稍候|安全验证|人机验证",
	)
	// remedyWording is all that a wall may tell its visitor to do, or to quote.
	remedyWording = union(wallRemedies, commonRemedies)
	// commonRemedies are also in the banners and <noscript> of ordinary pages.
	commonRemedies = list("javascript|cookies|cookie|to continue", "fortzufahren", "pour continuer", "para continuar", "per continuare")
	wallRemedies   = list(
		"enable cookies|reload*|refresh|try again|regain access|redirected|few seconds|please wait|reference|support id|incident id|ray id|request id|your ip|vpn|"+
			"administrator|site owner|press and hold|press hold",
		"neu laden|erneut|weitergeleitet|bitte warten|referenz*|ihre ip", "recharge*|réessay*|redirigé*|patienter|votre adresse ip",
		"recarg*|inténtalo|inténtelo|redirigido|espere|referencia|activa las cookies|active las cookies", "ricaric*|riprov*|attendere", "opnieuw|even geduld", "recarreg*|tente novamente|aguarde",
		"muat ulang|coba lagi", "odśwież|spróbuj ponownie", "försök igen", "обновите|подождите|повторите", "お待ちください|再読み込み", "请稍|刷新",
	)
	// supposingWording opens a sentence that tells what may happen, and not what has.
	supposingWording = list("if|when|sometimes|some|many|sites|websites", "wenn|falls|manchmal", "si|lorsque|quand|parfois", "cuando|a veces", "se|quando", "als|wanneer|soms", "jika", "jeśli", "om", "если")
)
