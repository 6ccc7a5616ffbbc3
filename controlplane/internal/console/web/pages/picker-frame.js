// The console's side of the frame that shows a crawled page. What comes from it is only ever a node's number.

import { h } from '../lib/dom.js';

/** @param {{pick: (node: number, again: boolean) => void, escape: () => void}} on @param {AbortSignal} signal */
export function pageFrame(on, signal) {
  const element = h('iframe', { title: 'The page', sandbox: 'allow-scripts', src: '/console/assets/frame/frame.html' });
  /** @type {FramePage | undefined} */
  let page;
  /** @type {FrameMark[]} */
  let marks = [];
  /** A frame with no origin can only be addressed by "*". @param {Partial<FrameMessage>} message */
  const post = (message) => element.contentWindow?.postMessage({ marks, ...message }, '*');

  element.addEventListener('load', () => post({ page }));
  addEventListener('message', ({ source, data }) => {
    if (!source || source !== element.contentWindow) return;
    if (Number.isInteger(data?.node)) on.pick(data.node, data.again === true);
    else if (data?.escape) on.escape();
  }, { signal });

  return {
    element,
    /** @param {FramePage} shown @param {FrameMark[]} itsMarks */
    show(shown, itsMarks) {
      const drawn = shown.nodes === page?.nodes && shown.plain === page.plain;
      [page, marks] = [shown, itsMarks];
      post(drawn ? {} : { page });
    },
    focus() {
      element.focus();
      post({ focus: true });
    },
  };
}
