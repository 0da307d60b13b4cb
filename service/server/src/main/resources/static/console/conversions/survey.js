// The form of a survey, and the ways from its results to a conversion.

import { go, withQuery } from '../address.js';
import { get, submit } from '../api.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { badge, button, card, heading, linkButton, words } from '../ui/dom.js';
import { grid, text } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { bytes, count, counted, percent } from '../ui/format.js';
import { quoted, schemaFields } from './names.js';

export const surveyFields = (job, engines) => [
  grid(schemaFields(job), text(job, 'table', 'Table', { hint: 'Leave it empty for every table of the schema.' }), engineField(job, engines)),
  jobOptions(job),
];

export async function surveyPage() {
  const job = {};
  const fields = surveyFields(job, await engineOptions());
  return [
    heading('Survey a schema', 'Counts each table’s deletes, and recommends how to convert it. It reads only metadata.'),
    card(null, form('Survey', job, () => startJob('surveys', job), fields)),
  ];
}

const entry = (result) => ({ catalog: quoted(result.catalog), schema: result.schema, morTable: quoted(result.table) });
const advice = ({ method, deletes }) => `${words(method)}, ${words(deletes)}`;

export const surveyColumns = ({ engine }) => [
  ['Table', (result) => `${result.catalog}.${result.schema}.${result.table ?? '*'}`, { sort: 'name' }],
  ['Status', (result) => badge(result.status), { sort: 'status' }],
  ['Size', (result) => bytes(result.dataBytes), { kind: 'number', sort: '-dataBytes' }],
  ['Delete files', ({ deleteFiles: files }) => files && count(files.position + files.equality + files.vectors), { kind: 'number' }],
  ['Files touched', (result) => percent(result.shareTouched), { kind: 'number', sort: '-shareTouched' }],
  ['First sync', (result) => bytes(result.firstSyncBytes), { kind: 'number', sort: '-firstSyncBytes' }],
  ['Recommended', (result) => result.method && advice(result)],
  ['Why', (result) => result.reason, { kind: 'brief' }],
  may.convert() && ['', (result) => Boolean(result.method)
    && linkButton(withQuery('jobs/new', { ...entry(result), method: result.method, deletes: result.deletes, engine }), 'Convert')],
];

/** It takes every result that the list's filters let through. A job has one method and one choice of deletes. */
export function convertAllButton(path, filters, { engine }) {
  return button('Convert all as recommended', async () => {
    const results = [];
    let cursor;
    do {
      const page = await get(path, { ...filters(), cursor, limit: 1000 });
      results.push(...page.items.filter(({ method }) => method));
      cursor = page.next;
    } while (cursor);
    if (!results.length) throw new Error('None of these tables needs a conversion.');

    const groups = [...Map.groupBy(results, advice).values()];
    const plan = groups.map((group) => `${advice(group[0])}: ${counted(group.length, 'table')}`).join('\n');
    if (!confirm(`Convert these? Check first that your readers take Positions or Vectors. Vectors cannot be undone.\n\n${plan}`)) return;
    const jobs = await submit('conversions', groups.map((group) => ({ engine, method: group[0].method, deletes: group[0].deletes, syncs: group.map(entry) })));
    go(jobs.length === 1 ? `jobs/${jobs[0].id}` : 'jobs?type=CONVERSION');
  }, 'primary');
}
