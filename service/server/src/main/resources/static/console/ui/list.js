// A list that the server searches, filters, sorts and pages. All of that is kept in the address.

import { query as addressQuery, remember, whileShown } from '../address.js';
import { get } from '../api.js';
import { button, empty, h, muted, note, notify, row, stack } from './dom.js';
import { explain } from './faults.js';
import { boundIn, readInto } from './fields.js';
import { count } from './format.js';
import { live } from './live.js';
import { table } from './table.js';

const TYPING_MILLIS = 250;

/**
 * @param path the route of the list
 * @param read (path, query) => a page of it
 * @param fixed parameters that the user cannot change
 * @param filters query => its fields
 * @param sort the default order, if the route has any
 * @param columns see table(), as for divider; or give draw(items, order, page)
 * @param none what to show if the list is empty with no filter, or a function that gives it
 * @param extend adds to a page what else its rows need
 * @param settled whether the list has stopped changing
 */
export async function list({
  path, read = get, fixed, filters = () => [], sort, size = 50, columns, divider, draw, none, extend = (page) => page, settled = () => false,
}) {
  const visit = whileShown();
  const query = addressQuery();
  const bar = h('div.filters', { role: 'search' }, filters(query));
  const chosen = () => Object.fromEntries(boundIn(bar).map(({ key }) => [key, query[key]]));
  // The cursor of each page after the first, up to the one that is shown.
  const cursors = () => query.pages?.split(',') ?? [];

  let pending;
  const change = (changes, delay = 0) => {
    Object.assign(query, { pages: undefined }, changes);
    remember({ ...chosen(), sort: query.sort, pages: query.pages });
    clearTimeout(pending);
    pending = setTimeout(() => visit.aborted || content.reload().catch(notify), delay);
  };
  const filter = () => {
    const before = JSON.stringify(chosen());
    readInto(bar);
    if (JSON.stringify(chosen()) !== before) change({}, TYPING_MILLIS);
  };
  Object.assign(bar, { oninput: filter, onchange: filter });

  const load = async () => {
    const view = { last: settled(), by: sort && (query.sort ?? sort), pages: cursors(), filtered: Object.values(chosen()).some(Boolean) };
    try {
      const page = await read(path, { ...chosen(), ...fixed, sort: view.by, cursor: view.pages.at(-1), limit: size });
      explain(bar, query, null);
      return { ...view, page: await extend(page) };
    } catch (error) {
      if (![400, 422].includes(error.status)) throw error;
      return { ...view, refusal: explain(bar, query, error) };
    }
  };
  const show = ({ page, refusal, by, pages, filtered }) => {
    if (!page) return [note('bad', refusal), row((query.sort || query.pages) && button('Reset the order and the page', () => change({ sort: undefined })))];
    const order = by && { by, change: (next) => change({ sort: next }) };
    const turn = (label, to) => button(label, () => {
      change({ pages: to.join(',') || undefined });
      content.parentElement.scrollIntoView();
    });
    const first = pages.length * size + 1;
    return [
      page.items.length ? (draw ?? ((items) => table(items, columns, order, divider)))(page.items, order, page)
        : (filtered || pages.length ? empty('Nothing matches', 'Change a filter, or go to an earlier page.') : (none instanceof Function ? none() : none)),
      row(
        pages.length > 0 && turn('Previous', pages.slice(0, -1)),
        page.next && turn('Next', [...pages, page.next]),
        page.total > size && page.items.length > 0 && muted(`${count(first)}–${count(first + page.items.length - 1)} of ${count(page.total)}`)),
    ];
  };
  const content = await live(load, show, ({ last }) => last);
  return Object.assign(stack(bar, content), { reload: content.reload, chosen });
}
