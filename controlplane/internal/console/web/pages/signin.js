import { signIn } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { field, form, input, submit } from '../lib/form.js';
import { heading } from '../lib/layout.js';
import { reload } from '../lib/router.js';

/** Stands in for any page until there is a session, and then gives way to it. */
export function signInPage() {
  const key = input('key', { type: 'password', required: true, autofocus: true, autocomplete: 'current-password' });
  return h('div', { class: 'narrow' }, heading('Sign in'), form(() => signIn(key.value.trim()).then(() => reload()),
    field('API key', key, ['Have none? Ask an admin, or run ', h('code', {}, 'trawl keys create NAME --scope admin'), ' where Trawl runs.']), submit('Sign in')));
}
