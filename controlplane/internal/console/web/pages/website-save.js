// Saves a website as its next version, and shows what stands in the way if someone else has saved first.

import { ApiError, get, send } from '../lib/api.js';
import { difference } from '../lib/diff.js';
import { h } from '../lib/dom.js';
import { ask, button } from '../lib/form.js';
import { forgetUnsaved, go, reload } from '../lib/router.js';
import { notify } from '../lib/states.js';
import { reworded } from './website-faults.js';

/** @typedef {import('./website-form.js').Draft} Draft */

/** Writes a version for it to be compared. @param {Draft} version */
export const textOf = ({ name, base_url, config_text }) => `Name: ${name}\nBase URL: ${base_url}\n\n${config_text.replaceAll('\r\n', '\n').trimEnd()}`;

/** @param {Website} website the version that the draft was made from @param {Draft} draft @returns {Promise<void>} */
export async function saveWebsite(website, draft) {
  const path = `/websites/${website.id}`, { name, base_url, config_text } = draft;
  try {
    /** @type {Website} */
    const { version } = await send('PUT', path, { name, base_url, config_text, expected_version: website.version });
    notify(`Saved as version ${version}.`);
  } catch (error) {
    if (!(error instanceof ApiError && error.faults.some((fault) => fault.path === 'expected_version'))) throw error;
    return showConflict(website, await get(path), draft);
  }
  forgetUnsaved();
  await reload();
}

/** @param {Website} opened @param {Website} latest @param {Draft} draft */
function showConflict(opened, latest, draft) {
  const drop = () => {
    forgetUnsaved();
    return go(location.href);
  };
  ask('Someone else has saved this website', 'Save mine over it', () => saveWebsite(latest, draft).catch(reworded),
    h('p', {}, `Your change is not saved. You opened version ${opened.version}, and it is now at version ${latest.version}. This is what they changed:`),
    difference(textOf(opened), textOf(latest)),
    h('details', {}, h('summary', {}, `What saving yours would change in version ${latest.version}`), difference(textOf(latest), textOf(draft))),
    button('Drop mine and open theirs', drop));
}
