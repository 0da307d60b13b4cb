import { go, path } from '../address.js';
import { get } from '../api.js';
import { healthNote } from '../health.js';
import { jobsOf } from '../jobs/jobs.js';
import { badge, card, facts, h, heading, linkButton } from '../ui/dom.js';
import { count, when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { describe, jobOfSchedule, nextTick, scheduleActions } from './schedules.js';

export async function schedulePage(key) {
  const route = path`schedules/${key}`;
  const [{ id }, edit] = await Promise.all([get(route), get(`${route}/can-edit`)]);
  const load = async () => {
    const schedule = await get(route);
    return [schedule, await jobOfSchedule(schedule)];
  };
  const summary = await live(load, ([schedule, jobId]) => [
    heading(schedule.name, describe(schedule),
      scheduleActions(schedule, () => summary.reload(), () => go('schedules')),
      edit.allowed && linkButton(`schedules/${id}/edit`, 'Edit', 'primary')),
    healthNote(schedule, jobId),
    card(null, facts({
      Health: badge(schedule.health),
      Cron: h('code', {}, schedule.cron),
      'Time zone': schedule.timeZone,
      Next: nextTick(schedule),
      'Last good job': when(schedule.lastSucceededAt) ?? 'never',
      'Skipped ticks': count(schedule.skippedTicks),
      Scopes: schedule.scopes.join(', ') || 'everything',
      Changed: [when(schedule.updatedAt), ` by ${schedule.updatedBy}`],
    })),
  ]);
  return [summary, card('Jobs', await jobsOf({ scheduleId: id }))];
}
