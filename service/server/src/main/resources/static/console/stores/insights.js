// What the views of a store and of one of its tables share.

import { NO_PAGE, path } from '../address.js';
import { get } from '../api.js';
import { link, tabs } from '../ui/dom.js';
import { text, utcTime } from '../ui/fields.js';
import { exact } from '../ui/format.js';
import { list } from '../ui/list.js';
import { loading } from '../ui/live.js';

export const insight = (store, question) => path`oms/stores/${store}/insights/${question}`;

export const ask = (store, question, query) => get(insight(store, question), query);
export const tableLink = (store, { puid, database, table }) => link(path`stores/${store}/tables/${puid}`, `${database}.${table}`);

/** Reads of a store can be slow and are rationed, so none is repeated unasked. */
export const storeList = (options) => list({ ...options, settled: () => true });

/** A list of what commits did, in the whole store or, given its puid, in one table. */
export const commitList = (store, question, puid, { filters, columns, none }) => storeList({
  path: insight(store, question),
  fixed: puid && { table: puid },
  filters: (query) => [!puid && tableFilters(query), filters(query), utcTime(query, 'from', 'From'), utcTime(query, 'to', 'Before')],
  columns: [
    ['Time (UTC)', (commit) => exact(commit.timestamp), { kind: 'whole' }],
    !puid && ['Table', (commit) => tableLink(store, commit)],
    ['Version', (commit) => String(commit.version), { kind: 'number' }],
    ...columns,
  ],
  none,
});

export const tableFilters = (query) => [text(query, 'database', 'Database'), text(query, 'table', 'Table', { placeholder: 'Its whole name' })];

/** Tabs, and the chosen one's content. Each view is [label, draw], by the end of its address. */
export function views(page, chosen = '', all) {
  if (!Object.hasOwn(all, chosen)) throw new Error(NO_PAGE);
  const [, draw] = all[chosen];
  return [tabs(Object.entries(all).map(([view, [label]]) => [view ? `${page}/${view}` : page, label, view === chosen])), loading(draw)];
}
