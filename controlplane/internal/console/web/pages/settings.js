import { get, may, send, session, signIn, signOut } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ask, button, field, form, input, select, submit, tell } from '../lib/form.js';
import { badge, when } from '../lib/format.js';
import { card, heading, muted } from '../lib/layout.js';
import { reload } from '../lib/router.js';
import { later, notify } from '../lib/states.js';
import { table } from '../lib/table.js';
import { applyTheme, theme } from '../lib/theme.js';

export function settingsPage() {
  const signedIn = session(), themes = select('theme', [['', 'As the system'], ['light', 'Light'], ['dark', 'Dark']], theme());
  themes.addEventListener('change', () => applyTheme(themes.value));
  return [
    heading('Settings', {
      below: signedIn && muted(`Signed in to ${signedIn.tenant}, with ${signedIn.scope} scope`),
      actions: signedIn && button('Sign out', () => signOut().finally(() => reload())),
    }),
    h('div', { class: 'stack' },
      card('API keys', may('admin') ? later(keys) : muted('Only an admin key can see, make and revoke keys.')),
      card('ENV names', later(variables)),
      card('Appearance', h('div', { class: 'row' }, field('Theme', themes)))),
  ];
}

async function keys() {
  /** @type {Schemas['ListKeysResponse']} */
  const { items } = await get('/keys');
  const isOpen = !session();
  /** @param {import('../lib/form.js').Values} values */
  const create = async ({ name, scope }) => {
    /** @type {Schemas['ApiKey']} */
    const { key } = await send('POST', '/keys', { name, scope });
    const copy = input('key', { readonly: true, value: key, onfocus: () => copy.select() });
    tell('Copy the key now', field('It is not shown again', copy));
    if (isOpen && key) await signIn(key);
    await reload();
  };
  /** @param {Schemas['ApiKey']} key */
  const revoke = ({ id, name, current, last_admin }) => ask(`Revoke ${name}?`, last_admin ? 'Revoke the last admin key' : 'Revoke',
    () => send('DELETE', `/keys/${id}?force=${last_admin}`).then(() => reload()),
    h('p', {}, 'Every program and browser that uses it is shut out at once.', current && ' You signed in with it, so that includes you.'),
    last_admin && h('div', { class: 'note warn' }, 'This is the last admin key. Without it nobody here can make or revoke keys, ',
      'until whoever runs Trawl makes a new one. Make another admin key first.'));
  return [
    isOpen && h('p', { class: 'muted' }, 'There is no key, so Trawl is open to this machine. Once you make one, every caller needs a key.'),
    items.length > 0 && table(items, [
      ['Name', (key) => [key.name, key.current && muted(' (yours)')], 'wide'],
      ['Starts with', (key) => h('code', {}, key.prefix), 'minor'], ['Scope', (key) => key.scope],
      ['Created', (key) => when(key.created_at), 'minor'], ['Action', (key) => (key.revoked_at ? badge('revoked') : button('Revoke', () => revoke(key)))],
    ]),
    form(create, h('div', { class: 'row filters' }, field('Name of a new key', input('name', { required: true })),
      field('Scope', select('scope', isOpen ? ['admin'] : ['read', 'write', 'admin'], 'write')), submit('Create key'))),
  ];
}

/** @returns {Promise<Schemas['ListEnvResponse']['items']>} */
const listVariables = async () => (await get('/env')).items;

async function variables() {
  const items = await listVariables();
  /** @param {import('../lib/form.js').Values} values */
  const set = async ({ variable = '', value }) => {
    const name = variable.trim();
    const store = async () => {
      await send('PUT', `/env/${encodeURIComponent(name)}`, { value });
      notify(`${name} is set.`);
      await reload();
    };
    // Read afresh, since a colleague may have set it while this page was open.
    const old = (await listVariables()).find((other) => other.name === name);
    if (!old) return store();
    ask(`Replace ${name}?`, 'Replace', store,
      h('p', {}, 'It was set ', when(old.updated_at), '. That value cannot be brought back, and every website that names it gets the new one.'));
  };
  /** @param {string} name */
  const remove = (name) => ask(`Delete ${name}?`, 'Delete', () => send('DELETE', `/env/${name}`).then(() => reload()),
    h('p', {}, 'A website that uses it cannot run until it is set again.'));
  /** @type {import('../lib/table.js').Column<typeof items[0]>[]} */
  const columns = [['Name', ({ name }) => h('code', {}, name), 'wide'], ['Set', ({ updated_at }) => when(updated_at)]];
  if (may('write')) columns.push(['Action', ({ name }) => button('Delete', () => remove(name))]);
  return [
    h('p', { class: 'muted' }, 'A config names a secret as ', h('code', {}, '${ENV.NAME}'), '. Its value is never shown again.'),
    items.length > 0 && table(items, columns),
    may('write') && form(set, h('div', { class: 'row filters' },
      field('ENV name', input('variable', { required: true, pattern: '\\s*[A-Za-z_]\\w{0,127}\\s*', title: 'Letters, digits and underscores, with no digit first' })),
      field('Value', input('value', { type: 'password', required: true, autocomplete: 'new-password' })), submit('Set'))),
  ];
}
