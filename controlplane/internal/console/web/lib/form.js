// Controls, forms and dialogs. Each shows that it is at work, and says why if it fails.

import { fill, h } from './dom.js';
import { reload, remember } from './router.js';
import { failure, messageOf, notify } from './states.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {Partial<Record<string, string>>} Values */

/** Runs work unless the control is already at it. @param {HTMLElement} control @param {() => unknown} work */
async function once(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = 'true';
  try {
    await work();
  } finally {
    control.ariaBusy = null;
  }
}

/** @param {string} label @param {() => unknown} work @param {Attributes} [attributes] @returns {HTMLButtonElement} */
export function button(label, work, attributes) {
  const onclick = () => once(control, work).catch((error) => notify(messageOf(error), 'bad'));
  /** @type {HTMLButtonElement} */
  const control = h('button', { type: 'button', ...attributes, onclick }, label);
  return control;
}

/** @param {string} label */
export const submit = (label) => h('button', { class: 'primary' }, label);

/** @param {FormData} data @returns {Values} */
const valuesOf = (data) => Object.fromEntries([...data].map(([name, value]) => [name, String(value)]));

/** @param {(values: Values, data: FormData) => unknown} work @param {...Child} content @returns {HTMLFormElement} */
export function form(work, ...content) {
  const problem = h('div', { class: 'problem' });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const data = new FormData(element);
    fill(problem);
    once(element, () => work(valuesOf(data), data)).catch((error) => fill(problem, failure(error)));
  };
  const element = h('form', { onsubmit }, content, problem);
  return element;
}

let hints = 0;

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  const id = `hint-${++hints}`, ticked = control.getAttribute('type') === 'checkbox';
  if (hint) control.setAttribute('aria-describedby', id);
  control.id = `${id}-control`;
  return h('div', { class: ticked ? 'field tick' : 'field' }, h('label', { for: control.id }, label), control, hint && h('small', { id }, hint));
}

/** @param {string} name @param {Attributes} [attributes] */
export const input = (name, attributes) => h('input', { name, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });

/** @param {string} name @param {(string | [value: string, label: string])[]} choices @param {string} [chosen] */
export function select(name, choices, chosen) {
  return h('select', { name }, choices.map((choice) => {
    const [value, label] = typeof choice === 'string' ? [choice, choice] : choice;
    return h('option', { value, selected: value === chosen }, label);
  }));
}

/** Holds fields whose values are kept in the address, so that a filtered page can be shared. @param {...Child} fields */
export function filters(...fields) {
  return filterBar((values) => reload(/** @type {Record<string, string>} */ (values)), fields);
}

/**
 * Is filters above what draw makes of their values. Only that is drawn again, so a date can be typed digit by digit.
 * @param {(values: Values) => Child} draw @param {...Child} fields
 */
export function filtered(draw, ...fields) {
  const bar = filterBar((values) => {
    remember(values);
    fill(place, draw(values));
  }, fields);
  const place = h('div', {}, draw(valuesOf(new FormData(bar))));
  return [bar, place];
}

/** @param {(values: Values) => unknown} apply @param {Child} fields */
function filterBar(apply, fields) {
  const bar = form(apply, fields, h('button', { hidden: true }));
  bar.className = 'row filters';
  // Text waits for Enter, unless a search has been cleared. Anything else counts as soon as it is whole.
  bar.addEventListener('input', ({ target }) => {
    const waits = target instanceof HTMLInputElement && (target.type === 'search' ? target.value !== '' : !['checkbox', 'radio', 'date'].includes(target.type));
    if (!waits && bar.checkValidity()) bar.requestSubmit();
  });
  return bar;
}

/**
 * Asks before an action, and stays open if the action fails.
 * @param {string} title @param {string} verb @param {(values: Values) => unknown} work @param {...Child} content
 */
export function ask(title, verb, work, ...content) {
  /** @param {Values} values */
  const act = async (values) => {
    await work(values);
    dialog.close();
  };
  const dialog = open(title, form(act, content, h('div', { class: 'row' }, submit(verb), button('Go back', () => dialog.close()))));
}

/** Shows something that the user must see before going on. @param {string} title @param {Child} content */
export function tell(title, content) {
  const dialog = open(title, form(() => dialog.close(), content, submit('Done')));
}

/** @param {string} title @param {Child} content @returns {HTMLDialogElement} */
function open(title, content) {
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() }, h('h2', {}, title), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
