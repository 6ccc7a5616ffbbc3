// What stands in for data that is absent, late or refused, and the loop that keeps data fresh.

import { ApiError, hasEnded } from './api.js';
import { fill, h } from './dom.js';

/** @param {string} what @param {...Child} next what to do about it */
export const empty = (what, ...next) => h('div', { class: 'empty' }, h('strong', {}, what), h('div', {}, next));

export const loading = () => h('div', { class: 'loading', role: 'status' }, 'Loading…');

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof ApiError)) reportError(error);
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function failure(error, retry) {
  // A new tab shares the session, and leaves what is typed in this one as it is.
  const message = hasEnded(error)
    ? ['Your session has ended. ', h('a', { href: '/console/', target: '_blank' }, 'Sign in in a new tab'), ', then try again.']
    : messageOf(error);
  return h('div', { class: 'note bad', role: 'alert' }, h('span', {}, message), retry && h('button', { type: 'button', onclick: () => retry() }, 'Try again'));
}

/** Returns a place that shows what load gives, once it has. @param {() => Promise<Child>} load */
export function later(load) {
  const place = h('div');
  const run = async () => {
    fill(place, loading());
    fill(place, await load().catch((error) => failure(error, run)));
  };
  run();
  return place;
}

/** Shows a message in the corner for a while. @param {string} message @param {'good' | 'bad'} [tone] */
export function notify(message, tone = 'good') {
  const notice = h('div', { class: `note ${tone}` }, message);
  document.getElementById('notices')?.append(notice);
  setTimeout(() => notice.remove(), tone === 'bad' ? 12_000 : 4000);
  return notice;
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });

/**
 * Calls refresh again and again while the page is in sight, until it returns false or the user leaves.
 * @param {AbortSignal} signal @param {number} ms @param {() => Promise<boolean | void>} refresh
 */
export async function poll(signal, ms, refresh) {
  /** @type {HTMLElement | undefined} */
  let complaint;
  for (await sleep(ms); !signal.aborted; await sleep(ms)) {
    if (document.hidden) continue;
    try {
      const goOn = await refresh();
      complaint?.remove();
      if (goOn === false) return;
    } catch (error) {
      if (hasEnded(error)) return location.reload(); // which asks for a key
      if (!complaint?.isConnected) complaint = notify(`This page is out of date. ${messageOf(error)}`, 'bad');
    }
  }
}
