import { go, query } from '../address.js';
import { post } from '../api.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { engineField, engineOptions, jobOptions } from '../jobs/options.js';
import { card, fill, heading, muted, row, stack } from '../ui/dom.js';
import { choice, grid, more, names, number, only, resettableNames, rows, text, tick } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { minIntervalField } from './following.js';
import { schemaFields } from './names.js';
import { DELETES, METHODS, compactSourceField, deletesField, freshnessField, historyFields, primaryKeyField, rewriteAboveField, shownFields, verifyField } from './options.js';

const METHOD_CHOICES = [['', 'As before; at first Mirror'], ...METHODS];
const DELETES_CHOICES = [['', 'As before; at first Rewrite'], ...DELETES];
const MERGING = [['', 'As before; at first no'], [true, 'Yes'], [false, 'No']];

/** The conversion that the address describes, as a pair's or a survey's links do. */
export function conversionInAddress() {
  const { engine, method, deletes, catalog, schema, morTable, cowCatalog, cowSchema, cowTable } = query();
  return { engine, method, deletes, syncs: [{ catalog, schema, morTable, cowCatalog, cowSchema, cowTable }] };
}

/** Whether the method is one of these, or is left to the pair. The first model that names one decides. */
const mayBe = (methods, ...models) => () => [undefined, ...methods].includes(models.find((model) => model.method)?.method);

const COPYING = ['REGISTER', 'MIRROR'];

/** follows() says whether the job is that of a schedule with the trigger COMMIT. */
export function conversionFields(job, engines, follows) {
  return [
    only(() => !job.syncJson, rows(job, 'syncs', 'Tables', 'table or schema', (entry) => entryFields(entry, job))),
    grid(
      choice(job, 'method', 'Method', METHOD_CHOICES, { hint: 'Mirror turns any pair into one. A purge of a Register table can destroy its source.' }),
      only(mayBe(COPYING, job), deletesField(job, DELETES_CHOICES)),
      freshnessField(job),
      engineField(job, engines)),
    // Never hidden, whatever the method: a hidden field is not sent, and its columns would be published.
    grid(shownFields(job)),
    muted('A pair keeps its options. An empty field leaves one as it is, and the word default takes it back.'),
    row(only(() => !follows(), tick(job, 'dryRun', 'Dry run')), verifyField(job)),
    more('Storage and speed',
      grid(
        historyFields(job),
        only(mayBe(COPYING, job), rewriteAboveField(job)),
        only(mayBe(COPYING, job), choice(job, 'mergeSmallFiles', 'Merge small files', MERGING)),
        job.reset?.length > 0 && names(job, 'reset', 'Back to default'),
        number(job, 'parallelism', 'Tables at a time', { hint: 'Default: 4.' }),
        may.nameFolders() && [
          text(job, 'syncJson', 'Batch file', { hint: 'The path of a file that lists the tables, in place of those above.' }),
          text(job, 'outputPath', 'Results folder', { hint: 'Each run adds a Parquet file of its results.' }),
        ]),
      row(only(mayBe(['REGISTER'], job), compactSourceField(job)))),
    jobOptions(job),
  ];
}

const asBelow = ([, ...options]) => [['', 'As below'], ...options];

function entryFields(entry, job) {
  return [
    grid(
      schemaFields(entry),
      text(entry, 'morTable', 'Table', { hint: 'Leave it empty for every merge-on-read table of the schema.' }),
      text(entry, 'cowTable', 'CoW table', { hint: 'Default: the table’s name with _cow.' }),
      only(mayBe(['MIRROR'], entry, job), text(entry, 'cowCatalog', 'CoW catalog', { hint: 'Default: the source’s.' })),
      only(() => (entry.method ?? job.method) === 'CDC' || entry.primaryKey?.length > 0, primaryKeyField(entry))),
    more('More about this entry', grid(
      text(entry, 'cowSchema', 'CoW schema', { hint: 'It must exist. Default: the source’s.' }),
      may.nameFolders() && text(entry, 'cowLocation', 'CoW folder', { hint: 'For a new CoW table. Default: the catalog chooses.' }),
      only(() => !entry.morTable,
        names(entry, 'exclude', 'Leave out tables', { hint: 'Table names, with commas. They may hold * and ?.' }),
        names(entry, 'include', 'Convert in any case', { hint: 'Tables that get a CoW table even if they have no deletes.' })),
      resettableNames(entry, 'excludeColumns', 'Own columns to leave out'),
      resettableNames(entry, 'columns', 'Own only columns'),
      text(entry, 'branch', 'Own branch'),
      resettableNames(entry, 'tags', 'Own tags'),
      text(entry, 'freshness', 'Own freshness', { hint: 'Default: the freshness below.' }),
      choice(entry, 'method', 'Own method', asBelow(METHOD_CHOICES)),
      text(entry, 'retain', 'Own time for old snapshots'),
      number(entry, 'retainCount', 'Own count of old snapshots'),
      only(mayBe(COPYING, entry, job), choice(entry, 'deletes', 'Own deletes', asBelow(DELETES_CHOICES))),
      only(mayBe(COPYING, entry, job), number(entry, 'rewriteAbove', 'Own share to rewrite above')),
      only(mayBe(COPYING, entry, job), choice(entry, 'mergeSmallFiles', 'Own merging of small files', asBelow(MERGING))),
      entry.reset?.length > 0 && names(entry, 'reset', 'Own options back to default'))),
  ];
}

export async function convertPage() {
  const job = conversionInAddress();
  const schedule = { trigger: 'COMMIT', conversion: job };
  const picked = { trigger: query().trigger };
  const follows = () => picked.trigger === 'COMMIT';
  const fields = conversionFields(job, await engineOptions(), follows);
  const scheduleFields = grid(
    text(schedule, 'name', 'Name', { required: true, placeholder: 'follow-sales', hint: 'Of the schedule that follows the tables.' }),
    minIntervalField(schedule));

  // The two forms send different requests, and share the job's fields with what was typed in them.
  const chosenForm = () => (follows()
    ? form('Follow', schedule, () => post('schedules', schedule).then(({ id }) => go(`schedules/${id}`)), scheduleFields, fields)
    : form('Convert', job, () => startJob('conversions', job), fields));
  const shown = stack(chosenForm());
  const chooser = choice(picked, 'trigger', 'Sync', [['', 'Once'], ['COMMIT', 'Follow: after each commit']]);
  chooser.onchange = ({ target }) => {
    picked.trigger = target.value;
    fill(shown, chosenForm());
  };
  return [
    follows()
      ? heading('Follow tables', 'A schedule syncs them after each commit. Each pair keeps the options that you leave empty.')
      : heading('New conversion', 'Make a CoW table beside a merge-on-read table, or sync the one that it has.'),
    card(null, stack(grid(chooser), shown)),
  ];
}
