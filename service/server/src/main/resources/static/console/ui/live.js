// Parts of a page that follow the service for as long as the page is shown.

import { whileShown } from '../address.js';
import { fill, notify, stack } from './dom.js';

const POLL_MILLIS = 1500;
// An open page keeps the service busy for at most one part in this many.
const REST = 10;

/**
 * Draws what load() gives, and again whenever that changes, until done(data) holds.
 * The element's reload() asks at once.
 */
export async function live(load, draw, done = () => false) {
  const visit = whileShown();
  const element = stack();
  let shown;
  let finished;
  let took;
  let asked = 0;
  element.reload = async () => {
    const turn = ++asked;
    const start = performance.now();
    const data = await load();
    took = performance.now() - start;
    if (turn === asked && JSON.stringify(data) !== shown) {
      shown = JSON.stringify(data);
      finished = done(data);
      redraw(element, draw(data));
    }
  };
  await element.reload();

  let failed = false;
  const poll = async () => {
    if (finished || visit.aborted) return;
    if (!document.hidden) {
      const error = await element.reload().catch((cause) => cause);
      if (error || failed) notify(error);
      failed = Boolean(error);
    }
    // A load that waited out a restart says nothing of the next one's cost.
    setTimeout(poll, Math.min(Math.max(POLL_MILLIS, REST * took), REST * POLL_MILLIS));
  };
  setTimeout(poll, POLL_MILLIS);
  return element;
}

/** Someone at the keyboard keeps their place. */
function redraw(element, content) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, content);
  if (focused && !focused.isConnected) {
    const alike = [...element.querySelectorAll('a, button')].filter((other) => other.textContent === focused.textContent);
    if (alike.length === 1) alike[0].focus({ preventScroll: true });
  }
}
