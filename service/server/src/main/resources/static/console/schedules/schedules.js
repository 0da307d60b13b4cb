import { get, post } from '../api.js';
import { may } from '../caller.js';
import { UNWELL, healthColumns, healthFilter } from '../health.js';
import { jobLink, subject, typeName } from '../jobs/names.js';
import { badge, button, card, empty, h, heading, link, linkButton, muted } from '../ui/dom.js';
import { search } from '../ui/fields.js';
import { when } from '../ui/format.js';
import { list } from '../ui/list.js';

const newButton = () => may.schedule() && linkButton('schedules/new', 'New schedule', 'primary');

export const scheduleLink = ({ id, name }) => link(`schedules/${id}`, name);
export const follows = (schedule) => schedule.trigger === 'COMMIT';
export const hasPairs = (schedule) => follows(schedule) && Boolean(schedule.conversion);

/** When its next job comes. */
export function next(schedule) {
  if (schedule.paused) return badge('PAUSED');
  return follows(schedule) ? badge(schedule.watching ? 'WATCHING' : 'NOT_WATCHING') : when(schedule.nextTickAt);
}

const trigger = (schedule) => (follows(schedule)
  ? ['On commit', schedule.minInterval && muted(`at least ${schedule.minInterval} apart`)]
  : [h('code', {}, schedule.cron), muted(schedule.timeZone)]);

/** The field that holds its job. */
export const kindOf = (schedule) => ['conversion', 'upkeep', 'erasure', 'oms', 'omsUpkeep', 'survey', 'drop', 'check'].find((kind) => schedule[kind]);

export function describe(schedule) {
  const type = schedule.oms ? `OMS_${schedule.oms.step ?? 'REFRESH'}` : kindOf(schedule).replace(/[A-Z]/, '_$&').toUpperCase();
  return `${typeName(type)} of ${subject(schedule) ?? 'something unknown'}`;
}

/** The job that explains its health. Its last one may have been submitted since the failure. */
export async function jobOfSchedule(schedule) {
  const { id, health, lastJobId, lastError } = schedule;
  if (follows(schedule)) return health === 'OK' || lastError ? null : (hasPairs(schedule) ? jobOfWorstPair : lastFailedJob)(id);
  if (health !== 'FAILING' || lastError || !lastJobId) return lastJobId;
  const { items } = await get('jobs', { scheduleId: id, limit: 2 });
  return items.find((job) => job.state === 'FAILED' || job.progress.counts.FAILED)?.id ?? lastJobId;
}

async function jobOfWorstPair(scheduleId) {
  const { items } = await get('conversions/tables', { scheduleId, health: UNWELL, sort: '-health', limit: 1 });
  return items[0]?.lastJobId;
}

const lastFailedJob = async (scheduleId) => (await get('jobs', { scheduleId, state: 'FAILED', limit: 1 })).items[0]?.id;

const needsAdmin = ({ drop, erasure, upkeep, oms, omsUpkeep }) =>
  drop || erasure || upkeep?.expireAfter || oms?.reset || omsUpkeep?.operations?.includes('VACUUM');

export const pauseButton = (schedule, changed) => (needsAdmin(schedule) ? may.administer() : may.operate())
  && button(schedule.paused ? 'Resume' : 'Pause', () => post(`schedules/${schedule.id}/${schedule.paused ? 'resume' : 'pause'}`).then(changed));

export async function schedulesPage() {
  const schedules = await list({
    path: 'schedules',
    sort: '-health',
    filters: (query) => [search(query), healthFilter(query)],
    columns: [
      ['Name', scheduleLink, { sort: 'name' }],
      ...healthColumns(),
      ['Submits', describe],
      ['When', trigger],
      ['Next', next, { sort: 'nextTickAt' }],
      ['Last good job', (schedule) => when(schedule.lastSucceededAt), { sort: 'lastSucceededAt' }],
      ['Last job', (schedule) => jobLink(schedule.lastJobId)],
      may.operate() && ['', (schedule) => pauseButton(schedule, () => schedules.reload()), { kind: 'whole' }],
    ],
    none: empty('No schedules yet', 'A schedule repeats a job, such as a conversion, an upkeep or a refresh.', newButton()),
  });
  return [heading('Schedules', 'Jobs that are submitted by cron, or when a followed table has a new commit.', newButton()), card(null, schedules)];
}
