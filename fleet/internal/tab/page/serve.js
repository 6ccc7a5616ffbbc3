// @ts-check
// The scripts of this folder are joined into one scope. All are synchronous, since a page whose
// JavaScript is off runs no timer.

/** What the visit says is on the page. `before` holds the keys of the items before the last turn. */
let scene = { items: "", next: "", before: /** @type {string[]} */ ([]) };

/**
 * Returns the entry point, which calls a function by its name.
 * @param {typeof scene} given
 * @returns {(name: string, args: unknown[]) => unknown}
 */
function serve(given) {
  scene = given;
  /** @type {Record<string, Function>} */
  const functions = {
    view, ownBody, present, choose, aim, dispatch, chosenIsGone, fill,
    move, stride, survey, beginTurn, listing, answerGate, chooseConfirmation,
  };
  return (name, args) => functions[name](...args);
}
