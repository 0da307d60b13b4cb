import { badge, card, h, muted, note } from '../ui/dom.js';
import { insight, storeList, tableFilters, tableLink } from './insights.js';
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

export const findings = async (store) => card(null, await storeList({
  path: insight(store, 'health'),
  size: 25,
  filters: tableFilters,
  draw: (items, order, health) => findingsOf(store, health),
  none: none(),
}));
