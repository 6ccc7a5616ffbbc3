// Moves a config's addresses along with its base URL, or the site that is shown would not be the one that is crawled.

/** @param {string} url */
function parts(url) {
  const [, origin = '', path = ''] = url.match(/^(\w+:\/\/[^/?#]*)([^?#]*)/) ?? [];
  return { origin, folder: path.replace(/\/+$/, '') };
}

/** @param {string} address @param {string} stem */
const isUnder = (address, stem) => address.startsWith(stem) && /^($|[/?#])/.test(address.slice(stem.length));

/**
 * The base URL itself becomes the new one, as it was typed. An address below it keeps its own path if the base
 * only grew or shrank, and moves to the new folder if not.
 * @param {string} text @param {string} from @param {string} to
 */
export function followBase(text, from, to) {
  const old = parts(from), fresh = parts(to);
  if (!old.origin || !fresh.origin) return text;
  const nested = isUnder(fresh.folder, old.folder) || isUnder(old.folder, fresh.folder);
  const stem = old.origin + old.folder, moved = fresh.origin + (nested ? old.folder : fresh.folder);
  return text.replace(/https?:\/\/[^\s"',\]}]+/g, (address) => {
    if (address === from) return to;
    return isUnder(address, stem) ? moved + address.slice(stem.length) : address;
  });
}
