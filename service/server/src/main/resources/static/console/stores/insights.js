// What the views of a store and of one of its tables share.

import { NO_PAGE, path } from '../address.js';
import { get } from '../api.js';
import { link, muted, tabs } from '../ui/dom.js';
import { utcTime } from '../ui/fields.js';
import { exact } from '../ui/format.js';
import { list } from '../ui/list.js';
import { loading } from '../ui/live.js';

export const insight = (store, question) => path`oms/stores/${store}/insights/${question}`;

export const ask = (store, question, query) => get(insight(store, question), query);
export const tableLink = (store, { puid, database, table }) => link(path`stores/${store}/tables/${puid}`, `${database}.${table}`);

/** Reads of a store can be slow and are rationed, so the same one is repeated only after a job has changed the store. */
export function perRefresh(store, read) {
  let asked;
  let answer;
  return async (...question) => {
    const { lastRefreshedAt, lastFailure } = await get(path`oms/stores/${store}`);
    const now = JSON.stringify([lastRefreshedAt, lastFailure, question]);
    if (now !== asked) [asked, answer] = [now, read(...question)];
    return answer.catch((error) => {
      // A read that was refused, or took too long, would be so again.
      if (![400, 422].includes(error.status)) asked = null;
      throw error;
    });
  };
}

export const storeList = (store, options) => list({ ...options, read: perRefresh(store, get) });

/** A table's versions start anew when it is dropped and made again. */
export const remade = (times) => `made again${times > 1 ? ` ${times} times` : ''}`;
export const VERSION_COLUMN = ['Version', ({ version, incarnation }) => [String(version), incarnation > 0 && muted(remade(incarnation))], { kind: 'number' }];

const remaking = (commit, above) => commit.incarnation !== above.incarnation && 'Here the table was dropped and made again. Its versions start anew.';

/** A list of what commits did, in the whole store or, given its puid, in one table. */
export const commitList = (store, question, puid, { filters, columns, none }) => storeList(store, {
  path: insight(store, question),
  fixed: puid && { table: puid },
  filters: (query) => [filters(query), utcTime(query, 'from', 'From'), utcTime(query, 'to', 'Before')],
  columns: [
    ['Time (UTC)', (commit) => exact(commit.timestamp), { kind: 'whole' }],
    !puid && ['Table', (commit) => tableLink(store, commit)],
    VERSION_COLUMN,
    ...columns,
  ],
  divider: puid && remaking,
  none,
});

/** Tabs, and the chosen one's content. Each view is [label, draw], by the end of its address. */
export function views(page, chosen = '', all) {
  if (!Object.hasOwn(all, chosen)) throw new Error(NO_PAGE);
  const [, draw] = all[chosen];
  return [tabs(Object.entries(all).map(([view, [label]]) => [view ? `${page}/${view}` : page, label, view === chosen])), loading(draw)];
}
