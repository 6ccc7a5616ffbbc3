// Shows the page that the address names.

import { get, hasEnded, may, withQuery } from './api.js';
import { fill, h } from './dom.js';
import { empty, failure, loading } from './states.js';

const root = '/console/';

/** @type {(arrived: boolean) => Promise<void>} */
let show;
let shown = location.href;
/** @type {WeakMap<Element, () => boolean>} */
const guards = new WeakMap();
const unsaved = () => [...document.forms].filter((form) => guards.get(form)?.());

/** @param {string} path @param {import('./api.js').Query} [query] */
export const href = (path, query = {}) => withQuery(root + path, query);

/** @param {string} address */
export async function go(address) {
  if (!mayLeave()) return;
  history.pushState(null, '', address);
  await show(true);
}

/** Changes these parameters in the address, and draws nothing. @param {Partial<Record<string, string>>} changes */
export function remember(changes) {
  history.replaceState(null, '', withQuery(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes }));
  shown = location.href;
}

/** Draws the page again, with these parameters changed. @param {Record<string, string>} [changes] */
export async function reload(changes = {}) {
  if (!mayLeave()) return;
  remember(changes);
  await show(false);
}

/** Makes leaving a form ask first, while check says that work would be lost. @param {HTMLFormElement} form @param {() => boolean} check */
export function guardUnsaved(form, check) {
  guards.set(form, check);
}

/** Lets the page be left with no question, since the user has saved the work or given it up. */
export function forgetUnsaved() {
  for (const form of unsaved()) guards.delete(form);
}

/** Asks, once, if work would be lost. */
function mayLeave() {
  if (unsaved().length > 0 && !confirm('Your changes are not saved. Go on without them?')) return false;
  forgetUnsaved();
  return true;
}

/** Asks before an action that ends in another page. If the action fails, the work is guarded again. @param {() => Promise<unknown>} action */
export async function leaveBy(action) {
  const held = unsaved().map((form) => ({ form, check: guards.get(form) }));
  if (!mayLeave()) return;
  await action().catch((error) => {
    for (const { form, check } of held) if (check) guards.set(form, check);
    throw error;
  });
}

/** @param {Record<string, Draw>} screens by path, where * is an id @param {Draw} signIn */
export function startRouter(screens, signIn) {
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  let visit = new AbortController();

  show = async (arrived) => {
    visit.abort();
    const { signal } = (visit = new AbortController());
    const [section = '', id = '', ...rest] = location.pathname.slice(root.length).split('/');
    const screen = rest.length > 0 ? undefined : screens[id ? `${section}/${id}` : section] ?? (id ? screens[`${section}/*`] : undefined);
    const view = { id, query: Object.fromEntries(new URLSearchParams(location.search)), signal };
    const focused = document.activeElement?.getAttribute('name');
    shown = location.href;
    if (arrived) for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    markSection(section === 'records' ? 'jobs' : section);

    const slow = arrived ? setTimeout(() => signal.aborted || fill(main, loading()), 200) : 0;
    // The first call, which every scope may make, finds out whether to ask for a key.
    let admitted = true;
    const content = await get('/usage').then(() => (screen ?? notFound)(view)).catch((error) => {
      admitted = !hasEnded(error);
      return admitted ? [h('h1', {}, 'This page did not load'), failure(error, () => reload())] : signIn(view);
    });
    clearTimeout(slow);
    if (signal.aborted) return;
    fill(main, content);
    for (const action of document.querySelectorAll('.side .button')) action.toggleAttribute('hidden', !admitted || !may('write'));
    document.title = `${main.querySelector('h1')?.textContent} · Trawl`;
    if (arrived) scrollTo(0, 0);
    const focus = main.querySelector(!arrived && focused ? `[name="${CSS.escape(focused)}"]` : '[autofocus]');
    (focus instanceof HTMLElement ? focus : main).focus({ preventScroll: true });
  };

  document.addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest(`a[href^="${root}"]:not([target])`);
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!mayLeave()) return;
    history.pushState(null, '', link.href);
    show(!link.name); // a tab has a name, by which it keeps the focus
  });
  addEventListener('popstate', () => {
    if (location.href.split('#')[0] === shown.split('#')[0]) return;
    if (mayLeave()) show(true);
    else history.pushState(null, '', shown);
  });
  addEventListener('beforeunload', (event) => unsaved().length > 0 && event.preventDefault());
  show(true);
}

/** @param {string} section */
function markSection(section) {
  for (const link of document.querySelectorAll('.side nav a')) link.ariaCurrent = link.getAttribute('href') === root + section ? 'page' : null;
}

/** Keeps a page that is only for making things from a key that cannot. @param {Draw} screen @returns {Draw} */
export const forWriters = (screen) => (view) => (may('write') ? screen(view) : [
  h('h1', {}, 'Your key can only read'),
  empty('This page needs a key with write scope.', 'Ask an admin for one, then sign out in ',
    h('a', { href: href('settings') }, 'Settings'), ' and sign in with it.'),
]);

function notFound() {
  return [h('h1', {}, 'No such page'), empty('The console has no page at this address.', h('a', { href: root }, 'Go to the overview'))];
}
