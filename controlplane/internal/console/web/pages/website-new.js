import { send } from '../lib/api.js';
import { heading, link } from '../lib/layout.js';
import { go, href } from '../lib/router.js';
import { notify } from '../lib/states.js';
import { websiteForm } from './website-form.js';

export function newWebsitePage() {
  return [
    heading('New website', { above: link('Websites', 'websites') }),
    websiteForm(undefined, async (draft) => {
      /** @type {Website} */
      const { id } = await send('POST', '/websites', draft);
      notify('Website created.');
      await go(href(`websites/${id}`));
    }),
  ];
}
