// Changing a pair's options. Its CoW table keeps them, so they are saved by a sync.

import { path, query } from '../address.js';
import { get } from '../api.js';
import { formWithDryRun } from '../jobs/dry-run.js';
import { jobOptions } from '../jobs/options.js';
import { accepted, heading, muted, row } from '../ui/dom.js';
import { choice, grid, only, tick } from '../ui/fields.js';
import { source, syncOf, target } from './names.js';
import { DELETES, METHODS, compactSourceField, deletesField, freshnessField, historyFields, primaryKeyField, rewriteAboveField, shownFields, verifyField } from './options.js';

const LISTS = ['excludeColumns', 'columns'];
const OPTIONS = ['deletes', 'freshness', ...LISTS, 'branch', 'tags', 'retain', 'retainCount', 'rewriteAbove', 'mergeSmallFiles', 'primaryKey'];

const unset = (value) => value == null || value.length === 0 || value === 'default';
const same = (one, other) => (unset(one) ? unset(other) : JSON.stringify(one) === JSON.stringify(other));

/** Names only what was changed, so that it undoes nothing that somebody else has changed meanwhile. */
function requestOf(pair, edited) {
  const changed = { ...edited };
  for (const option of OPTIONS) {
    if (same(edited[option], pair[option])) delete changed[option];
    else if (unset(edited[option])) changed[option] = 'default';
  }
  // One list replaces the other, so both are sent as they stand. The service refuses two.
  if (LISTS.some((list) => list in changed) && LISTS.some((list) => !unset(edited[list]))) {
    for (const list of LISTS) changed[list] = unset(edited[list]) ? undefined : edited[list];
  }
  const { primaryKey, ...options } = changed;
  const { engine, syncs: [entry] } = syncOf(pair);
  return { engine, ...options, syncs: [{ ...entry, primaryKey }] };
}

/** Lists of different forms cannot be compared without the table, so they count as showing more. */
function showsMore(pair, { columns, excludeColumns }) {
  if (!unset(pair.columns)) return unset(columns) || columns.some((column) => !pair.columns.includes(column));
  return pair.excludeColumns.some((column) => unset(excludeColumns) || !excludeColumns.includes(column));
}

function confirmed(pair, edited) {
  const losses = [
    showsMore(pair, edited) && `${target(pair)} may then show columns that it leaves out now.`,
    edited.deletes === 'VECTORS' && pair.deletes !== 'VECTORS' && 'Vectors need readers of format 3, and cannot be undone.',
    (!same(edited.retain, pair.retain) || !same(edited.retainCount, pair.retainCount)) && 'Old snapshots beyond the new limits are removed at once.',
  ].filter(Boolean);
  return accepted(losses);
}

export async function editPairPage(id) {
  const pair = await get(path`conversions/tables/${id}`);
  const edited = { ...Object.fromEntries(OPTIONS.map((option) => [option, pair[option]])), method: query().method ?? pair.method };
  const fields = [
    grid(
      choice(edited, 'method', 'Method', METHODS.filter(([method]) => [pair.method, 'MIRROR'].includes(method)), { hint: 'Any pair can become a mirror.' }),
      deletesField(edited, pair.deletes ? DELETES : [['', 'Default'], ...DELETES]),
      freshnessField(edited),
      shownFields(edited),
      historyFields(edited),
      rewriteAboveField(edited),
      pair.method === 'CDC' && primaryKeyField(edited)),
    row(tick(edited, 'mergeSmallFiles', 'Merge small files'), verifyField(edited), only(() => edited.method === 'REGISTER', compactSourceField(edited))),
    muted('An empty field takes the default. A schedule that names an option sets it again at its next run.'),
    jobOptions(edited),
  ];
  return [
    heading(`Edit ${source(pair)}`, `The options of ${target(pair)}. A sync saves them.`),
    formWithDryRun('Save and sync', 'conversions', edited, fields, () => confirmed(pair, edited), () => requestOf(pair, edited)),
  ];
}
