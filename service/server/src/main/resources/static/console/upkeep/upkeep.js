import { query, withQuery } from '../address.js';
import { may } from '../caller.js';
import { schemaFields } from '../conversions/names.js';
import { formWithDryRun } from '../jobs/dry-run.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { heading, linkButton } from '../ui/dom.js';
import { choice, grid, names, number, only, rows, size, text } from '../ui/fields.js';

const DELETES = [
  ['REWRITE', 'Rewrite: for any reader'],
  ['POSITIONS', 'Positions: for a table of format 2'],
  ['VECTORS', 'Vectors: for a table of format 3'],
];

/** The upkeep that the address describes, as a pair's or a survey's links do. */
export function upkeepInAddress() {
  const { engine, deletes, catalog, schema, table } = query();
  return { engine, deletes, tables: [{ catalog, schema, table }] };
}

export function upkeepFields(job, engines) {
  return [
    rows(job, 'tables', 'Tables', 'table or schema', (entry) => grid(
      schemaFields(entry),
      text(entry, 'table', 'Table', { hint: 'Leave it empty for every table of the schema.' }),
      only(() => !entry.table, names(entry, 'exclude', 'Leave out', { hint: 'Table names, with commas. They may hold * and ?.' })))),
    grid(
      choice(job, 'deletes', 'Deletes', DELETES, { hint: 'Positions and Vectors write far less, but readers must support them.' }),
      only(() => job.deletes !== 'REWRITE',
        number(job, 'rewriteAbove', 'Rewrite above', { hint: 'The share of deleted rows at which a file is rewritten. Default: 0.3.' })),
      size(job, 'maxBytes', 'Write at most', { hint: 'For one run, such as 20GB. Default: no bound.' }),
      may.administer() && text(job, 'expireAfter', 'Expire snapshots after', { hint: 'Such as 7d. Older history is destroyed. Empty keeps it all.' }),
      engineField(job, engines)),
    jobOptions(job),
  ];
}

/** Only an expiry destroys anything. */
export const confirmUpkeep = ({ expireAfter }) => !expireAfter
  || confirm(`Expire the snapshots of these tables that are older than ${expireAfter}? Nobody can read them or roll back to them afterwards.`);

export async function upkeepPage() {
  const job = upkeepInAddress();
  const fields = upkeepFields(job, await engineOptions());
  return [
    heading('New upkeep', 'Applies a table’s deletes and merges its small files, in place. It changes no row.',
      linkButton(withQuery('schedules/new', { ...query(), kind: 'upkeep' }), 'New schedule')),
    formWithDryRun('Run', 'upkeep', job, fields, () => confirmUpkeep(job)),
  ];
}
