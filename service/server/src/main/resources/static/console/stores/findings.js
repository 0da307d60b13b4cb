import { badge, card, h, muted, note } from '../ui/dom.js';
import { search } from '../ui/fields.js';
import { insight, storeList, tableLink } from './insights.js';
import { mendButton } from './upkeep.js';

const none = () => muted('No findings: no small files, hidden rows, removed files or unusual silence.');

/** An answer of the health insight. */
export const findingsOf = (store, { items, notRefreshed }) => [
  notRefreshed && note('warn', notRefreshed),
  items.length === 0 && none(),
  items.map((table) => h('div.finding', {},
    tableLink(store, table),
    table.findings.map(({ kind, reason, sql }) => [
      h('div.row.spread', {}, h('div', {}, badge(kind), ' ', reason), mendButton(store, table, kind)),
      h('pre', {}, sql),
    ]))),
];

export const findings = async (store) => card(null, await storeList(store, {
  path: insight(store, 'health'),
  size: 25,
  filters: (query) => search(query, 'search'),
  draw: (items, order, health) => findingsOf(store, health),
  none: none(),
}));
