// The form of a survey, and the ways from its results to a conversion or an upkeep.

import { withQuery } from '../address.js';
import { getAll } from '../api.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { badge, button, card, heading, link, linkButton, row, words } from '../ui/dom.js';
import { grid, more, names, text } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { bytes, count, counted, percent } from '../ui/format.js';
import { figure, said } from '../ui/table.js';
import { quoted, schemaFields, tableName } from './names.js';

export const surveyFields = (job, engines) => [
  grid(schemaFields(job), text(job, 'table', 'Table', { hint: 'Leave it empty for every table of the schema.' }), engineField(job, engines)),
  more('Survey for some columns', grid(
    names(job, 'excludeColumns', 'Leave out columns', { hint: 'With commas. Only the estimates follow this: name them again when you convert.' }),
    names(job, 'columns', 'Or only these columns'))),
  jobOptions(job),
];

export async function surveyPage() {
  const job = {};
  const fields = surveyFields(job, await engineOptions());
  return [
    heading('Survey a schema', 'Counts each table’s deletes, and recommends a conversion or upkeep. It reads only metadata.'),
    card(null, form('Survey', job, () => startJob('surveys', job), fields)),
  ];
}

const entry = (result) => ({ catalog: quoted(result.catalog), schema: result.schema, morTable: quoted(result.table) });
const advice = ({ method, deletes }) => `${words(method)}, ${words(deletes)}`;

/** Gives each result the id of the pair that its table has already. The recommendation could change that pair for its readers. */
export async function withPairs(results, { engine }) {
  if (!results.length) return results;
  const [{ catalog, schema }] = results;
  const pairs = await getAll('conversions/tables', { catalog, schema, engine });
  const ids = new Map(pairs.filter(({ lastSyncedAt }) => lastSyncedAt).map(({ morTable, id }) => [morTable, id]));
  return results.map((result) => ({ ...result, pairId: ids.get(result.table) }));
}

function conversionStep(result, engine) {
  if (result.pairId) return link(`conversions/${result.pairId}`, 'Converted');
  const { method, deletes } = result;
  return Boolean(method) && may.convert() && linkButton(withQuery('jobs/new', { ...entry(result), deletes, engine }), 'Convert');
}

function upkeepStep(result, engine) {
  const { catalog, schema, morTable: table } = entry(result);
  return may.keepUp({ catalog, schema }) && linkButton(withQuery('new/upkeep', { catalog, schema, table, deletes: result.upkeep, engine }), 'Upkeep');
}

export const surveyColumns = ({ engine }) => [
  ['Table', tableName, { sort: 'name' }],
  ['Status', (result) => badge(result.status), { sort: 'status' }],
  figure('Size', 'dataBytes', bytes),
  ['Delete files', ({ deleteFiles: files }) => files && count(files.position + files.equality + files.vectors), { kind: 'number' }],
  figure('Files touched', 'shareTouched', percent),
  figure('First sync', 'firstSyncBytes', bytes),
  ['Recommended', (result) => result.method && advice(result)],
  said('Why', 'reason'),
  ['', (result) => row(conversionStep(result, engine), result.upkeep && upkeepStep(result, engine))],
];

const convertible = ({ method, pairId }) => method && !pairId;

/** It takes every result that the list's filters let through. A survey that failed may have missed some tables, and gets none. */
export function convertAllButton(path, filters, { engine, state }, { items, total }) {
  const offered = state === 'SUCCEEDED' && may.convert() && (total > items.length || items.some(convertible));
  return offered && button('Convert all as recommended', async () => {
    const results = (await withPairs(await getAll(path, filters()), { engine })).filter(convertible);
    if (!results.length) throw new Error('Each of these tables is converted already, or needs no conversion.');

    const groups = [...Map.groupBy(results, advice).values()];
    const plan = groups.map((group) => `${advice(group[0])}: ${counted(group.length, 'table')}`).join('\n');
    if (!confirm(`Convert these, with all their columns? Check first that your readers take Positions or Vectors. Vectors cannot be undone.\n\n${plan}`)) return;
    // A renamed source must not get a second CoW table, with the columns that its first leaves out.
    await startJob('conversions', { engine, syncs: results.map((result) => ({ ...entry(result), deletes: result.deletes, ofSchema: true })) });
  }, 'primary');
}
