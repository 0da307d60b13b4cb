import { may } from '../caller.js';
import { card, muted } from '../ui/dom.js';
import { search } from '../ui/fields.js';
import { count, when } from '../ui/format.js';
import { figure } from '../ui/table.js';
import { commitList } from './insights.js';

/** Of the whole store or, given its puid, of one table. */
export const audit = async (store, puid) => card(puid && 'History', await commitList(store, 'audit', puid, {
  filters: (query) => search(query, 'search', `${puid ? 'Operation' : 'Table, operation'}, mode or user`),
  columns: [
    ['Operation', (commit) => commit.operation && [commit.operation, commit.mode && muted(commit.mode)]],
    ['User', (commit) => commit.user],
    figure('Rows written', 'rowsWritten'),
    figure('Updated', 'rowsUpdated'),
    figure('Deleted', 'rowsDeleted'),
    ['Files', (commit) => `+${count(commit.filesAdded)} −${count(commit.filesRemoved)}`, { kind: 'number' }],
    ['Vacuumed', (commit) => when(commit.vacuumedAt)],
    may.administer() && ['Predicate', (commit) => (commit.predicate === '[]' ? null : commit.predicate), { kind: 'prose' }],
  ],
  none: muted('The store holds no commit.'),
}));
