import { card, muted, words } from '../ui/dom.js';
import { choice, search } from '../ui/fields.js';
import { commitList } from './insights.js';

const KINDS = ['COLUMN_ADDED', 'COLUMN_DROPPED', 'COLUMN_RENAMED', 'COLUMN_RETYPED', 'PARTITIONING_CHANGED', 'PROTOCOL_CHANGED', 'PROPERTY_CHANGED'];

const value = (title, field) => [title, (change) => (change.withheld ? muted('admins only') : change[field])];

/** Of the whole store or, given its puid, of one table. */
export const schemaChanges = async (store, puid) => card(null, await commitList(store, 'schema-changes', puid, {
  filters: (query) => [
    search(query, 'search', `${puid ? 'Column' : 'Table, column'}, property or user`),
    choice(query, 'kind', 'Change', [['', 'Any'], ...KINDS]),
  ],
  columns: [
    ['Change', (change) => words(change.kind)],
    ['Column or property', (change) => change.name],
    value('Before', 'before'),
    value('After', 'after'),
    ['User', (change) => change.user],
  ],
  none: muted('No column, partitioning, protocol or property has changed.'),
}));
