import { query, withQuery } from '../address.js';
import { schemaFields } from '../conversions/names.js';
import { formWithDryRun } from '../jobs/dry-run.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { heading, linkButton } from '../ui/dom.js';
import { grid, text } from '../ui/fields.js';

export function erasureInAddress() {
  const { engine, catalog, schema, table } = query();
  return { engine, catalog, schema, table };
}

export const erasureFields = (job, engines) => [
  grid(
    schemaFields(job),
    text(job, 'table', 'Table', { hint: 'The source. Leave it empty for every table of the schema.' }),
    text(job, 'keep', 'Keep history of the last', { hint: 'Such as 7d. What it holds is not erased yet. Default: none is kept.' }),
    engineField(job, engines)),
  jobOptions(job),
];

export function confirmErasure({ catalog, schema, table, keep }) {
  const tables = table ? `${catalog}.${schema}.${table} and its CoW tables` : `every table of ${catalog}.${schema} and their CoW tables`;
  const history = keep ? `the history older than ${keep}` : 'all history';
  return confirm(`Destroy ${history} of ${tables}? Deleted rows and dropped columns leave storage for good. `
    + 'Nobody can read the old snapshots or roll back to them, and a query that still reads one may fail. Current rows stay.');
}

export async function erasePage() {
  const job = erasureInAddress();
  const fields = erasureFields(job, await engineOptions());
  return [
    heading('New erasure', 'Removes deleted rows and dropped columns from storage, in a table and its CoW tables. Delete the rows first.',
      linkButton(withQuery('schedules/new', { ...query(), kind: 'erasure' }), 'New schedule')),
    formWithDryRun('Erase', 'erasures', job, fields, () => confirmErasure(job)),
  ];
}
