// @ts-check
// Age and consent gates, in English, German, French, Spanish, Italian, Dutch, Portuguese and
// Indonesian, and age gates in Polish, Swedish, Russian, Japanese and Chinese. Wording is matched in lower case, without accents or punctuation.

/** @param {string} alternatives separated by "|", with any line breaks */
function words(alternatives) {
  return new RegExp(`(^| )(${alternatives.replace(/\n\s*/g, "")})( |$)`);
}

function wording() {
  return {
    age: words(`(1[689]|2[01]) ?(\\+|years?|or|jahren?|ans|anos|anni|jaar|tahun)|(over|least|are you|i am|uber|mindestens) (1[689]|2[01])|
      age|old enough|adults?|birth\\w*|born|alter|alters\\w+|volljahrig|geburts\\w+|majeure?|naissance|edad|nacimiento|
      maggiorenne|nascita|leeftijd\\w*|geboorte\\w+|meerderjarig|idade|nascimento|usia|berusia|umur|berumur|lahir|dewasa|
      (1[689]|2[01]) (lat|ar|лет|года?)|(fyllt|ukonczone|есть|исполнилось) (1[689]|2[01])|pełnoletni\\S*|возраст|\\S*(1[689]|2[01])[歳才岁歲周]\\S*|年齢\\S*`),
    consent: words(`cookies?|consent\\w*|privacy|terms|datenschutz\\w*|einwilligung|confidentialite|privacidade?|consenso|
      toestemming|privasi|persetujuan`),
    refusal: words(`no|not|dont|under|underage|below|younger|minor|leave|exit|cancel|decline|reject|deny|refuse|disagree|back|
      nein|nicht|unter|verlassen|ablehnen|abbrechen|non|pas|moins|mineure?|quitter|sortir|refuser|sans|menor|menos|salir|rechazar|
      minorenne|meno|esci|rifiut[ao]|nee|niet|jonger|onder|verlaten|weigeren|nao|sair|recusar|rejeitar|tidak|belum|bukan|bawah|
      keluar|tolak|settings|manage|preferences|customi[sz]e|policy|einstellungen|more info\\w*|learn more|log ?in|sign (in|up)|subscribe|
      nope|nah|young|nie|nej|нет|いいえ\\S*|否|不是|\\S*未[満满滿]\\S*`),
    assent: words(`yes|i am|im|over|of legal|agree|accept|allow|confirm|verify|enter|ja|ich bin|bestatigen?|akzeptieren|zustimmen|
      stimme zu|einverstanden|eintreten|betreten|oui|jai|je suis|j?accepter?|confirmer?|entrer|si|soy|tengo|acept(o|ar)|confirm(o|ar)|
      entrar|ingresar|sono|ho|accett[ao]|conferm[ao]|entra|ik ben|akkoord|accepteren|accepteer|bevestig(en)?|sim|sou|tenho|aceit(o|ar)|
      concordo|ya|iya|saya|setuju|terima|konfirmasi|masuk|yeah|yep|sure|of course|let me in|come in|tak|да|はい\\S*|是|是的|(1[689]|2[01]) ?(\\+|or older|and over)`),
    onward: words(`ok|okay|got it|continue|proceed|submit|go|weiter|fortfahren|absenden|continuer|valider|continuar|enviar|acceder|
      continua|prosegui|invia|doorgaan|verder|lanjut|lanjutkan|kirim`),
    aside: words(`logo|brand|home|terms|privacy|cookies?|contact|about|help|imprint|impressum|responsib\\w+|close|language|skip|cart|shop`),
    asking: words(`you|your|must|please|sie|du|vous`),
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
  return bare.replace(/[^\p{L}0-9+]+/gu, " ").trim();
}

/** @param {Element} element */
function parentOf(element) {
  const parent = Reflect.get(Node.prototype, "parentNode", element);
  const host = parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE && /** @type {ShadowRoot} */ (parent).host;
  return /** @type {HTMLElement | null} */ (host || Reflect.get(Node.prototype, "parentElement", element));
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

/**
 * Returns what a control says, and what its markup and its image's file are called.
 * @param {HTMLElement} control
 */
function labelsOf(control) {
  const parts = [control, ...control.querySelectorAll("img")];
  /** @param {string[]} names */
  const values = (names) => parts.flatMap((part) => names.map((name) => part.getAttribute(name) ?? ""));
  const said = control.innerText?.trim() || values(["value", "aria-label", "alt", "title"]).find(Boolean) || "";
  const files = values(["src", "href"]).map((ref) => ref.split("/").at(-1));
  return { said, label: plain(said), hints: plain([...values(["id", "class", "name"]), ...files].join(" ")) };
}

/**
 * Returns how surely a control confirms: 3 or 2 by its label, 1 by its markup, 0 if nothing speaks
 * for or against it, and -1 if it does not.
 * @param {HTMLElement} control
 * @param {boolean} pressable
 * @param {ReturnType<typeof wording>} says
 */
function assentOf(control, pressable, says) {
  const { said, label, hints } = labelsOf(control);
  // Mere text may have a listener, but so long as it reads like a button's.
  if (label.length > (pressable ? 80 : 30) || says.refusal.test(label) || (!pressable && (/[?？]/.test(said) || says.asking.test(label)))) return -1;
  if (says.assent.test(label)) return 3;
  if (says.onward.test(label)) return 2;
  const leaves = control instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(control.href) && control.host !== location.host;
  if (leaves || says.refusal.test(hints) || says.aside.test(`${label} ${hints}`) || control.closest("nav")) return -1;
  if ((pressable || control.localName === "img") && says.assent.test(hints)) return 1;
  return pressable ? 0 : -1;
}

/** Returns the likeliest control that confirms a gate, enabled or not, and the gate. */
function findConfirmation() {
  const says = wording();
  const controls = "button, a, input[type=submit], input[type=button], input[type=image], [role=button], [onclick], [class*=btn], [class*=button]";
  const candidates = select(`${controls}, span, div, img, li`).flatMap((control) => {
    const declared = control.matches(controls);
    if (control.querySelector(declared ? "button, a, input" : "*") || (!declared && control.closest("button, a, label")) || !visible(control)) return [];
    const pressable = declared || getComputedStyle(control).cursor === "pointer";
    const assent = assentOf(control, pressable, says);
    const gate = assent >= 0 && gateAround(control, says);
    if (!gate || (!gate.age && (assent < 2 || !pressable))) return [];
    const isButton = control.matches("button, input, [role=button]");
    return [{ control, box: gate.box, assent, score: 32 * +gate.age + 16 * +spot(control).reachable + 8 * +pressable + 2 * assent + +isButton }];
  });
  const known = candidates.filter(({ assent }) => assent > 0).sort((a, b) => b.score - a.score)[0];
  if (known && known.score >= 32) return known;
  // Of two buttons in unknown words, either may be the refusal.
  const unknown = candidates.filter(({ assent, control }) => assent === 0 && spot(control).reachable);
  const innermost = unknown.filter(({ box }) => !unknown.some((other) => other.box !== box && box.contains(other.box)));
  return innermost.length === 1 && !(known && innermost[0].box.contains(known.box)) ? innermost[0] : known;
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
