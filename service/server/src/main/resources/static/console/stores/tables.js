import { path } from '../address.js';
import { badge, card, muted } from '../ui/dom.js';
import { choice, search } from '../ui/fields.js';
import { bytes, when } from '../ui/format.js';
import { figure } from '../ui/table.js';
import { plainly } from '../ui/wording.js';
import { storeList, tableLink } from './insights.js';

export const condition = ({ errorCode }) => ({ TABLE_GONE: 'GONE', EMPTY_LOG: 'OK' })[errorCode] ?? (errorCode ? 'FAILING' : 'OK');

export const tables = async (store) => card(null, await storeList(store, {
  path: path`oms/stores/${store}/tables`,
  sort: 'name',
  filters: (query) => [search(query), choice(query, 'condition', 'Condition', [['', 'Any'], 'FAILING', 'GONE', 'OK'])],
  columns: [
    ['Table', (table) => tableLink(store, table), { sort: 'name' }],
    ['Condition', (table) => badge(condition(table))],
    ['Note', (table) => plainly(table.error ?? table.lag), { kind: 'brief' }],
    figure('Version', 'version'),
    figure('Size', 'totalBytes', bytes),
    figure('Files', 'numFiles'),
    figure('Rows', 'numRows'),
    figure('Last commit', 'lastCommitAt', when),
  ],
  none: muted('No tables yet. A refresh finds those of the store’s sources.'),
}));
