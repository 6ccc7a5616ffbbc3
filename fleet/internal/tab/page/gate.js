// @ts-check
// Age and consent gates, in English, German, French, Spanish, Italian, Dutch, Portuguese and
// Indonesian. Wording is matched in lower case, without accents or punctuation.

/** @param {string} alternatives separated by "|", with any line breaks */
function words(alternatives) {
  return new RegExp(`(^| )(${alternatives.replace(/\n\s*/g, "")})( |$)`);
}

function wording() {
  return {
    age: words(`(1[689]|2[01]) ?(\\+|years?|or|jahren?|ans|anos|anni|jaar|tahun)|(over|least|are you|i am|uber|mindestens) (1[689]|2[01])|
      age|old enough|adults?|birth\\w*|born|alter|alters\\w+|volljahrig|geburts\\w+|majeure?|naissance|edad|nacimiento|
      maggiorenne|nascita|leeftijd\\w*|geboorte\\w+|meerderjarig|idade|nascimento|usia|berusia|umur|berumur|lahir|dewasa`),
    consent: words(`cookies?|consent\\w*|privacy|terms|datenschutz\\w*|einwilligung|confidentialite|privacidade?|consenso|
      toestemming|privasi|persetujuan`),
    refusal: words(`no|not|dont|under|underage|below|younger|minor|leave|exit|cancel|decline|reject|deny|refuse|disagree|back|
      nein|nicht|unter|verlassen|ablehnen|abbrechen|non|pas|moins|mineure?|quitter|sortir|refuser|sans|menor|menos|salir|rechazar|
      minorenne|meno|esci|rifiut[ao]|nee|niet|jonger|onder|verlaten|weigeren|nao|sair|recusar|rejeitar|tidak|belum|bukan|bawah|
      keluar|tolak|settings|manage|preferences|customi[sz]e|policy|einstellungen|more info\\w*|learn more|log ?in|sign (in|up)|subscribe`),
    assent: words(`yes|i am|im|over|of legal|agree|accept|allow|confirm|verify|enter|ja|ich bin|bestatigen?|akzeptieren|zustimmen|
      stimme zu|einverstanden|eintreten|betreten|oui|jai|je suis|j?accepter?|confirmer?|entrer|si|soy|tengo|acept(o|ar)|confirm(o|ar)|
      entrar|ingresar|sono|ho|accett[ao]|conferm[ao]|entra|ik ben|akkoord|accepteren|accepteer|bevestig(en)?|sim|sou|tenho|aceit(o|ar)|
      concordo|ya|iya|saya|setuju|terima|konfirmasi|masuk|(1[689]|2[01]) ?(\\+|or older|and over)`),
    onward: words(`ok|okay|got it|continue|proceed|submit|go|weiter|fortfahren|absenden|continuer|valider|continuar|enviar|acceder|
      continua|prosegui|invia|doorgaan|verder|lanjut|lanjutkan|kirim`),
    unrelated: words(`newsletter|subscribe|e ?mails?|marketing|offers|advertising|analytics|werbung|nieuwsbrief`),
    year: words(`y{2,4}|\\w*year|\\w*jahr|j{4}|annee|a{4}|ano|anno|\\w*jaar|tahun|y`),
    month: words(`mm|\\w*month|\\w*monat|mois|mes|mese|\\w*maand|bulan|m`),
    day: words(`dd|(dob|birth)?day|tag|tt|jour|jj|dia|giorno|gg|dag|tanggal|hari|d`),
    date: words(`dob|birth\\w*|geburts\\w+|naissance|nacimiento|nascita|geboorte\\w+|nascimento|lahir`),
  };
}

/** @param {string} text */
function plain(text) {
  const bare = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "");
  return bare.replace(/[^a-z0-9+]+/g, " ").trim();
}

/** @param {Element} element */
function parentOf(element) {
  const parent = element.parentNode;
  return /** @type {HTMLElement | null} */ (parent instanceof ShadowRoot ? parent.host : element.parentElement);
}

/**
 * Returns the nearest element around a control that speaks of age or consent, if it is short
 * enough to be a gate and not a whole page.
 * @param {HTMLElement} control
 * @param {ReturnType<typeof wording>} says
 */
function gateAround(control, says) {
  /** @type {{box: HTMLElement, age: boolean} | undefined} */
  let gate;
  for (let box = parentOf(control); box; box = parentOf(box)) {
    const shadow = [...(box.shadowRoot?.querySelectorAll(":not(style)") ?? [])].map((e) => e.textContent);
    const text = `${box.innerText} ${shadow}`;
    if (text.length > 3000) break;
    if (says.age.test(plain(text))) return { box, age: true };
    if (says.consent.test(plain(text))) gate ??= { box, age: false };
    if (gate && (box.matches("dialog, [role*=dialog]") || getComputedStyle(box).position === "fixed")) break;
  }
  return gate;
}

/** Returns the likeliest control that confirms a gate, enabled or not, and the gate. */
function findConfirmation() {
  const says = wording();
  const controls = "button, a, input[type=submit], input[type=button], input[type=image], [role=button], [onclick], [class*=btn], [class*=button]";
  const candidates = select(controls).flatMap((control) => {
    if (control.querySelector("button, a, input") || !visible(control)) return [];
    const named = control.innerText?.trim() || ["value", "aria-label", "alt", "title"].map((a) => control.getAttribute(a)).find(Boolean);
    const label = plain(named || "");
    const [assents, onward] = [says.assent.test(label), says.onward.test(label)];
    if (label.length > 80 || says.refusal.test(label) || !(assents || onward)) return [];
    const gate = gateAround(control, says);
    if (!gate) return [];
    const isButton = control.matches("button, input, [role=button]");
    return [{ control, box: gate.box, score: 8 * +gate.age + 4 * +spot(control).reachable + 2 * +assents + +isButton }];
  });
  return candidates.sort((a, b) => b.score - a.score)[0];
}

/**
 * Fills in what a gate asks before it can be confirmed, and reports whether there is one.
 * @param {number} year
 * @param {number} month
 * @param {number} day
 */
function answerGate(year, month, day) {
  const found = findConfirmation();
  if (!found) return false;
  const form = found.control.closest("form");
  const box = form?.contains(found.box) ? form : found.box;
  const fields = /** @type {Field[]} */ ([...(box.shadowRoot ?? box).querySelectorAll("input, select")]);
  answerForm(fields, { year, month, day }, wording());
  return true;
}

function chooseConfirmation() {
  chosen = findConfirmation()?.control;
  return chosen !== undefined && enabled(chosen);
}
