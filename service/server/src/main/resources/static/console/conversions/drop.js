import { startJob } from '../jobs/names.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { card, heading, row } from '../ui/dom.js';
import { grid, text, tick } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { schemaFields } from './names.js';

export const dropQuestion = (name, followed) => `Drop ${name}? Its own files are deleted, and its readers will fail. The source stays. ${followed
  ? 'The pair is followed, so it comes back unless you first delete its schedule or leave the table out of it.'
  : 'A schedule that covers or follows it will make it again.'}`;

export const dropFields = (job, engines) => [
  grid(
    schemaFields(job),
    text(job, 'morTable', 'Table', { hint: 'The source. Give this, the CoW table, or both.' }),
    text(job, 'cowTable', 'CoW table', { hint: 'Default: the table’s name with _cow.' }),
    text(job, 'cowCatalog', 'CoW catalog', { hint: 'Default: the source’s.' }),
    text(job, 'cowSchema', 'CoW schema', { hint: 'Default: the source’s.' }),
    engineField(job, engines)),
  row(tick(job, 'onlyLeftovers', 'Delete the leftovers of earlier tables of this name, and drop nothing')),
  jobOptions(job, { retried: false }),
];

export const leftoversQuestion = (name) => `Delete the leftovers of ${name}? Tarn first looks through the catalog, and spares those of a table that it finds.`;

export function confirmDrop({ catalog, schema, morTable, cowCatalog, cowSchema, cowTable, onlyLeftovers }) {
  const name = `${cowCatalog ?? catalog}.${cowSchema ?? schema}.${cowTable ?? `${morTable}_cow`}`;
  // With no table named there is nothing to confirm, and the service says what is missing.
  return !(cowTable || morTable) || confirm(onlyLeftovers ? leftoversQuestion(name) : dropQuestion(name));
}

export async function dropPage() {
  const job = {};
  const send = async () => confirmDrop(job) && startJob('conversions/drop', job);
  const fields = dropFields(job, await engineOptions());
  return [
    heading('Drop a CoW table', 'It also frees the table’s pins on the source. A table that Tarn did not make is refused.'),
    card(null, form('Drop', job, send, fields)),
  ];
}
