import { go, path } from '../address.js';
import { get } from '../api.js';
import { pairsOf } from '../conversions/pairs.js';
import { healthNote } from '../health.js';
import { jobsOf } from '../jobs/jobs.js';
import { badge, card, facts, h, heading, linkButton, tabs } from '../ui/dom.js';
import { count, when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { describe, follows, hasPairs, jobOfSchedule, next, scheduleActions } from './schedules.js';

export async function schedulePage(key, view) {
  const route = path`schedules/${key}`;
  const [opened, edit] = await Promise.all([get(route), get(`${route}/can-edit`)]);
  const { id } = opened;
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
      ...(follows(schedule) ? commitFacts : cronFacts)(schedule),
      'Last good job': when(schedule.lastSucceededAt) ?? 'never',
      Scopes: schedule.scopes.join(', ') || 'everything',
      Changed: [when(schedule.updatedAt), ` by ${schedule.updatedBy}`],
    })),
  ]);
  if (!hasPairs(opened)) return [summary, card('Jobs', await jobsOf({ scheduleId: id }))];
  return [
    summary,
    tabs([[`schedules/${id}`, 'Pairs', !view], [`schedules/${id}/jobs`, 'Jobs', view]]),
    card(null, await (view ? jobsOf({ scheduleId: id }) : pairsOf(id))),
  ];
}

const cronFacts = (schedule) => ({
  Cron: h('code', {}, schedule.cron),
  'Time zone': schedule.timeZone,
  Next: next(schedule),
  'Skipped ticks': count(schedule.skippedTicks),
});

const commitFacts = (schedule) => ({
  Trigger: 'Each commit',
  Watcher: next(schedule),
  'Minimum interval': schedule.minInterval ?? '5m with Rewrite, else none',
});
