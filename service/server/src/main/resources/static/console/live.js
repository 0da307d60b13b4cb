// Parts of a page that follow the service for as long as they are shown.

import { button, fill, h, notify, row } from './dom.js';

const POLL_MILLIS = 1500;

/**
 * Draws what load() gives, and again whenever that changes, until done(data) holds.
 * The element's reload() asks at once.
 */
export async function live(load, draw, done = () => false) {
  const element = h('div.stack');
  let shown;
  let finished;
  let asked = 0;
  element.reload = async () => {
    const turn = ++asked;
    const data = await load();
    if (turn === asked && JSON.stringify(data) !== shown) {
      shown = JSON.stringify(data);
      finished = done(data);
      fill(element, draw(data));
    }
  };
  await element.reload();

  const route = location.hash;
  let failed = false;
  let attached = false;
  const poll = async () => {
    if (finished || location.hash !== route || (attached && !element.isConnected)) return;
    attached = element.isConnected;
    if (!document.hidden) {
      const error = await element.reload().catch((cause) => cause);
      if (error || failed) notify(error);
      failed = Boolean(error);
    }
    setTimeout(poll, POLL_MILLIS);
  };
  setTimeout(poll, POLL_MILLIS);
  return element;
}

/** A live list that shows one page at a time. Its restart() goes back to the first. */
export async function paged(load, draw) {
  const cursors = [];
  const turn = (move) => () => {
    move();
    return list.reload();
  };
  const list = await live(() => load(cursors.at(-1)), (page) => [
    draw(page.items),
    (cursors.length > 0 || page.next !== null) && row(
      cursors.length > 0 && button('Previous', turn(() => cursors.pop())),
      page.next && button('Next', turn(() => cursors.push(page.next)))),
  ]);
  list.restart = turn(() => cursors.splice(0));
  return list;
}
