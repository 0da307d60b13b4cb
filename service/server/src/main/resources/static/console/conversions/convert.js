import { query } from '../address.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { card, heading, row } from '../ui/dom.js';
import { choice, grid, more, names, number, only, rows, text, tick } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { schemaFields } from './names.js';

const METHODS = [
  ['REGISTER', 'Register: share the source’s files'],
  ['MIRROR', 'Mirror: keep a copy of every file'],
  ['CDC', 'CDC (deprecated): merge by key'],
];
const DELETES = [
  ['', 'As before; at first Rewrite'],
  ['REWRITE', 'Rewrite: for any reader'],
  ['POSITIONS', 'Positions: for readers of format 2'],
  ['VECTORS', 'Vectors: for readers of format 3'],
];

/** The conversion that the address describes, as a pair's or a survey's links do. */
export function conversionInAddress() {
  const { engine, method, deletes, catalog, schema, morTable, cowCatalog, cowSchema, cowTable } = query();
  return { engine, method, deletes, syncs: [{ catalog, schema, morTable, cowCatalog, cowSchema, cowTable }] };
}

export function conversionFields(job, engines) {
  const is = (...methods) => () => methods.includes(job.method);
  return [
    only(() => !job.syncJson, rows(job, 'syncs', 'Tables', 'table or schema', (entry) => entryFields(entry, job))),
    grid(
      choice(job, 'method', 'Method', METHODS, { hint: 'Purging a Register CoW table with PyIceberg or Polaris destroys the source.' }),
      only(is('REGISTER', 'MIRROR'), choice(job, 'deletes', 'Deletes', DELETES, { hint: 'How deleted rows are left out. Vectors cannot be undone.' })),
      text(job, 'freshness', 'Freshness', { hint: 'Stale with no good sync for this long, such as 2h. Empty keeps it as it is.' }),
      engineField(job, engines)),
    row(tick(job, 'dryRun', 'Dry run'), tick(job, 'verify', 'Verify rows before publishing')),
    more('Storage and speed',
      grid(
        text(job, 'retain', 'Keep old snapshots for', { hint: 'Default: 24h.' }),
        number(job, 'retainCount', 'Most old snapshots', { hint: 'Default: no limit.' }),
        only(is('REGISTER', 'MIRROR'), number(job, 'rewriteAbove', 'Rewrite above', {
          hint: 'With Positions or Vectors, the share of deleted rows at which a file is rewritten. At first 0.3.',
        })),
        number(job, 'parallelism', 'Tables at a time', { hint: 'Default: 4.' }),
        may.nameFolders() && [
          text(job, 'syncJson', 'Batch file', { hint: 'The path of a file that lists the tables, in place of those above.' }),
          text(job, 'outputPath', 'Results folder', { hint: 'Each run adds a Parquet file of its results.' }),
        ]),
      row(
        only(is('REGISTER', 'MIRROR'), tick(job, 'mergeSmallFiles', 'Merge small files')),
        only(is('REGISTER'), tick(job, 'compactSource', 'Also commit the rewritten files to the source')))),
    jobOptions(job),
  ];
}

function entryFields(entry, job) {
  return [
    grid(
      schemaFields(entry),
      text(entry, 'morTable', 'Table', { hint: 'Leave it empty for every merge-on-read table of the schema.' }),
      text(entry, 'cowTable', 'CoW table', { hint: 'Default: the table’s name with _cow.' }),
      only(() => job.method === 'MIRROR', text(entry, 'cowCatalog', 'CoW catalog', { hint: 'Default: the source’s.' })),
      only(() => job.method === 'CDC', names(entry, 'primaryKey', 'Primary key', { hint: 'Columns, with commas. Default: the identifier fields.' }))),
    more('More about this entry', grid(
      text(entry, 'cowSchema', 'CoW schema', { hint: 'It must exist. Default: the source’s.' }),
      may.nameFolders() && text(entry, 'cowLocation', 'CoW folder', { hint: 'For a new CoW table. Default: the catalog chooses.' }),
      only(() => !entry.morTable, names(entry, 'exclude', 'Leave out', { hint: 'Table names, with commas. They may hold * and ?.' })),
      text(entry, 'freshness', 'Own freshness', { hint: 'Default: the freshness below.' }))),
  ];
}

export async function convertPage() {
  const job = conversionInAddress();
  const fields = conversionFields(job, await engineOptions());
  return [
    heading('New conversion', 'Make a CoW table beside a merge-on-read table, or sync the one that it has.'),
    card(null, form('Convert', job, () => startJob('conversions', job), fields)),
  ];
}
