// Changing a pair's options. Its CoW table keeps them, so they are saved by a sync.

import { path, query } from '../address.js';
import { get } from '../api.js';
import { formWithDryRun } from '../jobs/dry-run.js';
import { jobOptions } from '../jobs/options.js';
import { accepted, heading, muted, row } from '../ui/dom.js';
import { choice, grid, names, number, only, text, tick } from '../ui/fields.js';
import { source, syncOf, target } from './names.js';
import { DELETES, METHODS } from './options.js';

const OPTIONS = ['method', 'deletes', 'freshness', 'excludeColumns', 'columns', 'branch', 'tags', 'retain', 'retainCount', 'rewriteAbove',
  'mergeSmallFiles', 'primaryKey'];

const unset = (value) => value == null || value.length === 0;
const same = (one, other) => (unset(one) ? unset(other) : JSON.stringify(one) === JSON.stringify(other));

/** Names only what was changed, so that it undoes nothing that somebody else has changed meanwhile. */
function requestOf(pair, edited) {
  const changed = { ...edited };
  for (const option of OPTIONS) {
    if (same(edited[option], pair[option])) delete changed[option];
    else if (unset(edited[option])) changed[option] = 'default';
  }
  // One list replaces the other.
  if (!unset(edited.columns) && changed.excludeColumns === 'default') delete changed.excludeColumns;
  if (!unset(edited.excludeColumns) && changed.columns === 'default') delete changed.columns;
  const { primaryKey, ...options } = changed;
  const { syncs: [entry], ...job } = syncOf(pair);
  return { ...job, ...options, syncs: [{ ...entry, primaryKey }] };
}

function showsMore(pair, edited) {
  const [listed, without] = [edited.columns ?? [], edited.excludeColumns ?? []];
  if (!listed.length) return pair.columns.length > 0 || pair.excludeColumns.some((column) => !without.includes(column));
  return listed.some((column) => (pair.columns.length ? !pair.columns.includes(column) : pair.excludeColumns.includes(column)));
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
      choice(edited, 'deletes', 'Deletes', pair.deletes ? DELETES : [['', 'Default'], ...DELETES], { hint: 'How deleted rows are left out. Vectors cannot be undone.' }),
      text(edited, 'freshness', 'Freshness', { hint: 'Stale with no good sync for this long, such as 2h; if followed, when this far behind.' }),
      names(edited, 'excludeColumns', 'Leave out columns', { hint: 'With commas; a struct’s field is dotted. Mirror only.' }),
      names(edited, 'columns', 'Or only these columns', { hint: 'A column that the source gets later stays out.' }),
      text(edited, 'branch', 'Source branch', { hint: 'Default: main.' }),
      names(edited, 'tags', 'Source tags to copy', { hint: 'With commas. They may hold * and ?, as in eod_*.' }),
      text(edited, 'retain', 'Keep old snapshots for', { hint: 'Default: 24h, within 10 times the table’s size and 500 snapshots.' }),
      number(edited, 'retainCount', 'Most old snapshots'),
      number(edited, 'rewriteAbove', 'Rewrite above', { hint: 'With Positions or Vectors, the share of deleted rows at which a file is rewritten.' }),
      pair.method === 'CDC' && names(edited, 'primaryKey', 'Primary key', { hint: 'Columns, with commas. Default: the identifier fields.' })),
    row(
      tick(edited, 'mergeSmallFiles', 'Merge small files'),
      tick(edited, 'verify', 'Verify rows before publishing'),
      only(() => edited.method === 'REGISTER', tick(edited, 'compactSource', 'Also commit the rewritten files to the source'))),
    muted('An empty field takes the default. A schedule that names an option sets it again at its next run.'),
    jobOptions(edited),
  ];
  return [
    heading(`Edit ${source(pair)}`, `The options of ${target(pair)}. A sync saves them.`),
    formWithDryRun('Save and sync', 'conversions', edited, fields, () => confirmed(pair, edited), () => requestOf(pair, edited)),
  ];
}
