// @ts-check
// The fields of a gate: boxes to tick, a date of birth, a country.

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */
/** @typedef {{year: number, month: number, day: number}} Birth */
/** @typedef {ReturnType<typeof wording>} Wording */

/**
 * @param {Field[]} fields
 * @param {Birth} birth
 * @param {Wording} says
 */
function answerForm(fields, birth, says) {
  for (const field of fields) {
    // A styled checkbox is hidden behind its label.
    if (field.disabled || ![field, ...(field.labels ?? [])].some(visible)) continue;
    const label = plain([...(field.labels ?? [])].map((l) => l.innerText).join(" "));
    const hints = ["placeholder", "name", "id", "autocomplete", "aria-label"].map((name) => plain(field.getAttribute(name) ?? ""));
    if (field instanceof HTMLSelectElement) {
      answerSelect(field, partOf([...hints, plain(field.options[0]?.text ?? ""), label], says) ?? partByOptions(field), birth);
    } else if (field.type === "checkbox") {
      const affirms = [says.age, says.assent].some((re) => re.test(`${label} ${hints.join(" ")}`)) || !label;
      const wanted = affirms && !says.unrelated.test(label) && !says.refusal.test(label);
      if (!field.checked && (field.required || wanted)) field.click();
    } else if (field.type === "radio") {
      if (says.assent.test(label) && !says.refusal.test(label)) field.click();
    } else if (["date", "text", "tel", "number"].includes(field.type)) {
      const value = dateText(field, [...hints, label], birth, says);
      if (value) setValue(field, value);
    }
  }
}

/**
 * Returns the part of a date that a field's most telling description names.
 * @param {string[]} hints
 * @param {Wording} says
 */
function partOf(hints, says) {
  const parts = /** @type {const} */ (["year", "month", "day"]);
  return hints.map((hint) => parts.filter((part) => says[part].test(hint))).find((named) => named.length === 1)?.[0];
}

/**
 * @param {HTMLSelectElement} field
 * @returns {keyof Birth | undefined}
 */
function partByOptions(field) {
  const last = parseInt(field.options[field.length - 1]?.text);
  if (last > 1800) return "year";
  if (last === 31) return "day";
  return last === 12 ? "month" : undefined;
}

/**
 * @param {HTMLSelectElement} field
 * @param {keyof Birth | undefined} part
 * @param {Birth} birth
 */
function answerSelect(field, part, birth) {
  const options = [...field.options];
  let option;
  if (part === "month" && options.length >= 12) option = options.at(birth.month - 13);
  else if (part) option = options.find((o) => Number(o.text) === birth[part] || Number(o.value) === birth[part]);
  else if (field.required && !field.value) option = options.find((o) => o.value && !o.disabled);
  if (option) setValue(field, option.value);
}

/**
 * Returns what to type into a field that asks for the date of birth or a part of it, or else "".
 * @param {HTMLInputElement} field
 * @param {string[]} hints
 * @param {Birth} birth
 * @param {Wording} says
 */
function dateText(field, hints, birth, says) {
  const [year, month, day] = [birth.year, birth.month, birth.day].map((n) => String(n).padStart(2, "0"));
  if (field.type === "date") return `${year}-${month}-${day}`;
  if (/^[a-z]{2,4}(\W+[a-z]{2,4}){2}$/i.test(field.placeholder)) {
    return field.placeholder.replace(/[a-z]+/gi, (run) => (run.length === 4 || /^[ya]/i.test(run) ? year : /^m/i.test(run) ? month : day));
  }
  const part = partOf(hints, says);
  if (part) return { year, month, day }[part];
  if (!hints.some((hint) => says.date.test(hint))) return "";
  return /^(en(-us)?)?$/i.test(document.documentElement.lang) ? `${month}/${day}/${year}` : `${day}/${month}/${year}`;
}
