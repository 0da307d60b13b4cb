import { convertButton } from '../conversions/pairs.js';
import { badge, card, empty, heading } from '../ui/dom.js';
import { choice, search, text } from '../ui/fields.js';
import { took, when } from '../ui/format.js';
import { list } from '../ui/list.js';
import { plainly } from '../ui/wording.js';
import { TYPES, jobLink, outcome, subject, typeName } from './names.js';
import { engineOptions } from './options.js';

export const RUNNING = 'STARTING,RUNNING';

export const JOB_COLUMNS = [
  ['Job', (job) => jobLink(job.id)],
  ['State', (job) => badge(job.state)],
  ['Type', (job) => typeName(job.type)],
  ['Works on', (job) => subject(job)],
  ['Results', (job) => outcome(job.progress) ?? plainly(job.error?.message), { kind: 'brief' }],
  ['Engine', (job) => job.engine],
  ['By', (job) => job.submittedBy],
  ['Submitted', (job) => when(job.createdAt)],
  ['Took', took, { kind: 'number' }],
];

const stateFilter = (query) =>
  choice(query, 'state', 'State', [['', 'Any'], 'QUEUED', [RUNNING, 'Running'], 'SUCCEEDED', 'FAILED', 'CANCELLED']);

/** The jobs of one schedule, store or type. */
export const jobsOf = (fixed, none = empty(null, 'It has no job yet.')) =>
  list({ path: 'jobs', fixed, size: 25, filters: stateFilter, columns: JOB_COLUMNS, none });

export async function jobsPage() {
  const engines = await engineOptions();
  const jobs = await list({
    path: 'jobs',
    size: 25,
    filters: (query) => [
      search(query),
      stateFilter(query),
      choice(query, 'type', 'Type', [['', 'Any'], ...Object.entries(TYPES)]),
      choice(query, 'engine', 'Engine', [['', 'Any'], ...engines]),
      choice(query, 'scheduled', 'Jobs of schedules', [['', 'Shown'], ['false', 'Left out'], ['true', 'Only those']]),
      text(query, 'submittedBy', 'Submitted by', { placeholder: 'The whole name' }),
      text(query, 'label', 'Label', { placeholder: 'name=value' }),
    ],
    columns: JOB_COLUMNS,
    none: empty('No jobs yet', 'Each conversion, survey, upkeep and refresh shows here.', convertButton()),
  });
  return [heading('Jobs', 'Newest first. The list keeps itself up to date.', convertButton()), card(null, jobs)];
}
