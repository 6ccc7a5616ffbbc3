// What the picker knows: the config's text, and what the server last made of it. Calls are made in turn,
// so each edit is one of the text that the edit before it gave.

import { ApiError, send } from '../lib/api.js';

/** @typedef {Schemas['PointResponse'] & {page: Schemas['ShownPage']}} Sheet */
/** @typedef {Schemas['PointedPlace']} Place */
/** @typedef {Partial<Schemas['PointEdit']> & {action: string}} Edit */

/** An edit has at most this many places. */
const mostPlaces = 8;

/** @param {Sheet} first @param {() => void} changed is called after each answer */
export function pickerSession(first, changed) {
  /** What each column has been shown, for the next correction to keep. @type {Map<string, Place[]>} */
  let pointed = new Map();
  /** @type {{text: string, pointed: typeof pointed}[]} */
  const past = [];
  let turn = Promise.resolve();

  /** @param {() => Promise<void>} work */
  const inTurn = (work) => (turn = turn.catch(() => {}).then(work).then(changed));

  /** @param {{config_text?: string, edit?: Edit, page?: number, fresh?: boolean}} request */
  async function ask(request) {
    const { config_text, page } = session.sheet, known_digest = request.fresh ? '' : page.digest;
    /** @type {Sheet} */
    const sheet = await send('POST', '/point', { config_text, page: page.number, known_digest, ...request });
    if (sheet.page.digest === known_digest) Object.assign(sheet.page, { nodes: page.nodes, styles: page.styles });
    session.sheet = sheet;
  }

  /** Asks, and notes the way back. @param {Parameters<typeof ask>[0]} request */
  async function change(request) {
    const text = session.sheet.config_text;
    await ask(request);
    if (session.sheet.config_text !== text) past.push({ text, pointed: new Map(pointed) });
  }

  /** @param {Edit} edit */
  async function apply({ column = '', places = [], ...edit }) {
    const earlier = pointed.get(column) ?? [];
    if (edit.action === 'correct') places = [...earlier, ...places].slice(-mostPlaces);
    await change({ edit: { ...edit, column, places } }).catch(async (error) => {
      if (error instanceof ApiError && error.faults[0]?.path === 'edit.places') await ask({}).then(changed); // the page has changed
      throw error;
    });
    pointed.delete(column);
    pointed.set(session.sheet.edited_column, edit.action === 'set_rows' ? places.slice(0, 1) : places.length > 0 ? places : earlier);
  }

  const session = {
    sheet: first,
    /** @param {number} node @returns {Place} */
    place: (node) => ({ page: session.sheet.page.number, digest: session.sheet.page.digest, node }),
    /** @param {Edit} edit */
    edit: (edit) => inTurn(() => apply(edit)),
    /** @param {string} config_text */
    setText: (config_text) => inTurn(() => change({ config_text })),
    /** @param {number} page */
    show: (page) => inTurn(() => ask({ page })),
    refetch: () => inTurn(() => ask({ fresh: true })),
    canUndo: () => past.length > 0,
    undo: () => inTurn(async () => {
      const before = past.at(-1);
      if (!before) return;
      await ask({ config_text: before.text });
      pointed = before.pointed;
      past.pop();
    }),
    /** Waits for the calls that are under way. */
    settled: () => turn.catch(() => {}),
  };
  return session;
}
