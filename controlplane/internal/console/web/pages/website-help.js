// Helps to write a config: says what the key at the caret is for, names the keys that may join it, and completes what is typed.

import { validateConfig } from '../lib/api.js';
import { columnOf, lineAt, roomForKey, suggest } from '../lib/complete.js';
import { fill, h } from '../lib/dom.js';
import { button } from '../lib/form.js';
import { muted } from '../lib/layout.js';
import { isJSON, trailOn } from '../lib/locate.js';
import { loadSchema, shapeAt, valuesOf } from '../lib/schema.js';
import { failure } from '../lib/states.js';
import { prose, suggestionList } from './website-suggestions.js';

/** @typedef {import('../lib/complete.js').Suggestion} Suggestion */
/** @typedef {import('../lib/schema.js').Shape} Shape */

/** Is a document with nothing in it. A config that the server writes into it comes out as YAML. */
export const emptyYAML = '---';

let helps = 0;

/** @param {HTMLTextAreaElement} box @param {(offset: number) => DOMRect} rectAt */
export function configHelp(box, rectAt) {
  /** @type {Shape} */
  let schema = {};
  const meaning = h('p', { id: `meaning-${++helps}` }), keys = h('div', { class: 'keys', onmousedown: (event) => event.preventDefault() }), trouble = h('div');
  const list = suggestionList(box, rectAt, take);
  const here = () => (isJSON(box.value) ? [] : suggest(schema, box.value, box.selectionStart));
  box.setAttribute('aria-describedby', meaning.id);

  /** Edits as the user would, so that Undo takes it back. @param {number} from @param {number} to @param {string} text */
  function type(from, to, text) {
    box.focus({ preventScroll: true });
    box.setSelectionRange(from, to);
    if (text) document.execCommand('insertText', false, text);
  }

  /** @param {Suggestion} suggestion */
  function take({ from, to, text }) {
    type(from, to, text);
    list.show(text.endsWith(' ') ? here() : []);
  }

  function makeRoom() {
    const { at, lead } = roomForKey(schema, box.value, box.selectionStart);
    type(at, at, lead);
  }

  function addKey() {
    makeRoom();
    list.show(here());
  }

  async function rewriteAsYAML() {
    const { config_text } = await validateConfig(box.value, emptyYAML);
    if (config_text) type(0, box.value.length, config_text);
    else fill(trouble, h('div', { class: 'note warn' }, 'Mend the JSON first: it cannot be read.'));
  }
  const add = button('Add a key', addKey, { 'aria-keyshortcuts': 'Control+Space' }), rewrite = button('Rewrite as YAML', rewriteAsYAML);

  function explain() {
    const text = box.value, offset = box.selectionStart, json = isJSON(text);
    fill(meaning, describe(schema, trailOn(text, lineAt(text, offset)))
      ?? muted(json
        ? 'Put the caret on a key to read what it is for. Keys are completed in YAML.'
        : 'Type, or press Ctrl+Space, for the keys and values that fit at the caret.'));
    add.hidden = json;
    rewrite.hidden = !json;
    const { at, lead } = roomForKey(schema, text, offset);
    const absent = json ? [] : suggest(schema, text.slice(0, at) + lead + text.slice(at), at + lead.length);
    // The keyboard reaches these through "Add a key", which spares it a tab stop for each.
    fill(keys, absent.map((key) => button(key.label, () => { makeRoom(); take(key); }, { tabindex: -1 })));
  }

  box.addEventListener('input', (event) => {
    const { data, inputType } = /** @type {InputEvent} */ (event);
    const typed = /^\w$/.test(data ?? '') || (data === ' ' && box.value[box.selectionStart - 2] === ':');
    const found = typed || (list.isOpen() && inputType === 'deleteContentBackward') ? here() : [];
    // A value that is typed in full needs no list, and Enter must start a new line.
    list.show(found[0] && found[0].text === box.value.slice(found[0].from, found[0].to) ? [] : found);
  });
  box.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || isJSON(box.value)) return;
    if (event.ctrlKey && event.code === 'Space') {
      if (here().length > 0) list.show(here());
      else addKey();
    } else if (event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      const row = box.value.slice(0, box.selectionStart).split('\n').at(-1) ?? '';
      type(box.selectionStart, box.selectionEnd, `\n${' '.repeat(columnOf(row) + (row.endsWith(':') ? 2 : 0))}`);
    } else return;
    event.preventDefault();
  });
  for (const moved of ['selectionchange', 'keyup', 'click']) box.addEventListener(moved, explain);

  const load = () => loadSchema().then((loaded) => { schema = loaded; explain(); }, () => fill(trouble, failure('The help for keys did not load.', load)));
  load();
  return {
    element: h('div', { class: 'help' }, meaning, h('div', {}, add, rewrite, keys), trouble, list.element),
    /** Call it when the text has changed. */
    refresh() {
      if (schema.properties) fill(trouble);
      explain();
    },
  };
}

/** Describes the innermost key of a trail that the schema knows. @param {Shape} schema @param {import('../lib/schema.js').Trail} trail @returns {Child} */
function describe(schema, trail) {
  if (trail.length === 0) return undefined;
  const shape = shapeAt(schema, trail), values = valuesOf(shape);
  if (!shape?.description) return describe(schema, trail.slice(0, -1));
  return [h('b', {}, trail.at(-1)), ' ', prose(shape.description), values.length > 0 && muted(` One of: ${values.join(', ')}.`)];
}
