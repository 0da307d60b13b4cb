// Parts of a page that follow the service for as long as the page is shown.

import { whileShown } from '../address.js';
import { fill, muted, note, notify, stack } from './dom.js';
import { plainly } from './wording.js';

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
    // A button that is replaced while it is pressed gets no click.
    if (!document.hidden && !element.matches(':active')) {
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

/** Someone at the keyboard keeps their place, if the same row is still there. */
function redraw(element, content) {
  const controls = () => [...element.querySelectorAll('a, button')];
  const rowOf = (control) => control?.closest('tr')?.querySelector('td')?.textContent;
  const before = controls();
  const place = before.indexOf(document.activeElement);
  patch(element, stack(content));
  const after = controls();
  if (place >= 0 && after.length === before.length && rowOf(after[place]) === rowOf(before[place])) after[place].focus({ preventScroll: true });
}

/**
 * Keeps the nodes that have not changed, so that a lag that grows leaves a selection or an unfolded message as it is.
 * A button's action and a chart's picture are not in their markup, so those are always replaced.
 */
function patch(old, fresh) {
  const [kept, drawn] = [[...old.childNodes], [...fresh.childNodes]];
  if (kept.length !== drawn.length) old.replaceChildren(...drawn);
  else drawn.forEach((node, index) => {
    const alike = !node.matches?.('button, .chart') && node.cloneNode().isEqualNode(kept[index].cloneNode());
    if (alike) patch(kept[index], node);
    else kept[index].replaceWith(node);
  });
}

/** A part that may be slow, or fail, without holding up the rest of its page. */
export function loading(load) {
  const element = stack(muted('Loading…'));
  load().then((content) => fill(element, content), (error) => error.name === 'AbortError' || fill(element, note('bad', plainly(error.message))));
  return element;
}
