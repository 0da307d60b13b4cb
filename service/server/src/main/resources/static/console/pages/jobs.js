import { get } from '../api.js';
import { badge, card, empty, h, heading, link, notify, row, table, words } from '../dom.js';
import { select } from '../form.js';
import { count, took, when } from '../format.js';
import { paged } from '../live.js';

const STATES = ['QUEUED', 'STARTING', 'RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED'];
const TYPES = {
  CONVERSION: 'Conversion',
  DROP: 'Drop',
  CHECK: 'Engine check',
  OMS_REFRESH: 'Store refresh',
  OMS_INITIALIZE: 'Store initialization',
  OMS_CONFIGURE_PATHS: 'Store paths',
  OMS_INGEST: 'Store ingest',
  OMS_PROCESS: 'Store processing',
  OMS_FORGET: 'Forgetting a table',
};

export const typeName = (type) => TYPES[type] ?? words(type);
export const jobLink = (id) => id && link(`jobs/${id}`, h('code', {}, id.slice(0, 8)));
export const convertButton = () => h('a.button.primary', { href: '#/jobs/new' }, 'New conversion');

export const outcome = ({ counts }) =>
  Object.entries(counts).map(([status, n]) => `${count(n)} ${words(status).toLowerCase()}`).join(', ') || null;

export async function jobsPage() {
  const query = {};
  const filter = (name, all, options) => select(name, [['', all], ...options], {
    ariaLabel: name,
    onchange() {
      query[name] = this.value;
      list.restart().catch(notify);
    },
  });
  const engines = await get('engines');
  const list = await paged((cursor) => get('jobs', { ...query, cursor, limit: 25 }), (jobs) => {
    if (jobs.length) return jobTable(jobs);
    return Object.values(query).some(Boolean)
      ? empty('No job matches', 'Loosen a filter above.')
      : empty('No jobs yet', 'Convert a table, or run bin/tarn demo to get samples.', convertButton());
  });
  return [
    heading('Jobs', 'Newest first. The list keeps itself up to date.', convertButton()),
    row(
      filter('state', 'All states', STATES.map((state) => [state, words(state)])),
      filter('type', 'All types', Object.entries(TYPES)),
      filter('engine', 'All engines', engines.items.map(({ name }) => [name, name]))),
    card(null, list),
  ];
}

function jobTable(jobs) {
  return table(jobs, [
    ['Job', (job) => jobLink(job.id)],
    ['State', (job) => badge(job.state)],
    ['Type', (job) => typeName(job.type)],
    ['Results', (job) => outcome(job.progress) ?? job.error?.message, 'prose'],
    ['Engine', (job) => job.engine],
    ['By', (job) => job.submittedBy],
    ['Submitted', (job) => when(job.createdAt)],
    ['Took', took, 'number'],
  ]);
}
