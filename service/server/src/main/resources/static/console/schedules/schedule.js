import { go, path } from '../address.js';
import { get, remove } from '../api.js';
import { pairsOf } from '../conversions/pairs.js';
import { healthNote } from '../health.js';
import { jobsOf } from '../jobs/jobs.js';
import { startJob } from '../jobs/names.js';
import { badge, button, card, confirming, facts, h, heading, linkButton, tabs } from '../ui/dom.js';
import { count, when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { confirmSchedule } from './edit.js';
import { describe, follows, hasPairs, jobOfSchedule, next, pauseButton } from './schedules.js';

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
      // Only one who could make it again is offered to delete it.
      edit.allowed && confirming('Delete', `Delete the schedule ${schedule.name}? Its jobs stay.`, () => remove(route).then(() => go('schedules'))),
      pauseButton(schedule, () => summary.reload()),
      edit.allowed && [
        button('Run now', () => confirmSchedule(schedule) && startJob(`${route}/run`)),
        linkButton(`schedules/${id}/edit`, 'Edit', 'primary'),
      ]),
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
