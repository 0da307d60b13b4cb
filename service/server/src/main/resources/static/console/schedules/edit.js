// The form of a schedule: what triggers it, and the form of the job that it submits.

import { go, path, query } from '../address.js';
import { get, post } from '../api.js';
import { may } from '../caller.js';
import { conversionFields, conversionInAddress } from '../conversions/convert.js';
import { confirmDrop, dropFields } from '../conversions/drop.js';
import { minIntervalField } from '../conversions/following.js';
import { surveyFields } from '../conversions/survey.js';
import { engineField, engineOptions } from '../jobs/options.js';
import { confirmStep, stepFields } from '../stores/step.js';
import { confirmStoreUpkeep, storeUpkeepFields } from '../stores/upkeep.js';
import { card, fill, heading, stack } from '../ui/dom.js';
import { openForEdit } from '../ui/edit.js';
import { choice, grid, lines, more, only, text } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { confirmErasure, erasureFields, erasureInAddress } from '../upkeep/erase.js';
import { confirmUpkeep, upkeepFields, upkeepInAddress } from '../upkeep/upkeep.js';
import { kindOf } from './schedules.js';

const TRIGGERS = [['CRON', 'Cron: at set times'], ['COMMIT', 'Commit: follow the tables']];

function jobInAddress() {
  const { store, kind } = query();
  if (store) return { oms: { store } };
  if (kind === 'upkeep') return { upkeep: upkeepInAddress() };
  if (kind === 'erasure') return { erasure: erasureInAddress() };
  return may.convert() && { conversion: conversionInAddress() };
}

/** Nobody is asked at a tick, so a job that destroys history is confirmed when its schedule is saved. */
export function confirmSchedule(schedule) {
  const kind = kindOf(schedule);
  const ask = { upkeep: confirmUpkeep, erasure: confirmErasure, drop: confirmDrop, oms: confirmStep, omsUpkeep: confirmStoreUpkeep }[kind];
  return !ask || schedule[kind].dryRun || ask(schedule[kind]);
}

export async function newSchedulePage() {
  const schedule = {
    cron: '0 3 * * *',
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...jobInAddress(),
  };
  const fields = await scheduleForm('Create', schedule, () => post('schedules', schedule).then(({ id }) => go(`schedules/${id}`)));
  return [heading('New schedule', 'It submits a job by cron, or for each table that has a new commit.'), card(null, fields)];
}

export async function editSchedulePage(id) {
  const route = path`schedules/${id}`;
  const [schedule, save] = await openForEdit(route);
  const fields = await scheduleForm('Save', schedule, () => save().then(() => go(route)));
  return [heading(`Edit ${schedule.name}`, 'A job that it has submitted goes on as it is.'), card(null, fields)];
}

async function scheduleForm(action, schedule, send) {
  const [engines, { items }] = await Promise.all([engineOptions(), get('oms/stores')]);
  const stores = items.map(({ name }) => [name, name]);
  const forgotten = ({ store }) => store && !items.some(({ name }) => name === store) && [store, `${store} (no longer declared)`];
  const storeField = (job) => choice(job, 'store', 'Store', [...stores, forgotten(job)]);
  const picked = { kind: kindOf(schedule) };
  const canFollow = () => ['conversion', 'upkeep'].includes(picked.kind);
  const follows = () => canFollow() && schedule.trigger === 'COMMIT';
  const kinds = [
    may.convert() && ['conversion', 'A conversion', (job) => conversionFields(job, engines, follows)],
    may.keepUp() && ['upkeep', 'An upkeep of Iceberg tables', (job) => upkeepFields(job, engines)],
    may.erase() && ['erasure', 'An erasure', (job) => erasureFields(job, engines)],
    (stores.length > 0 || schedule.oms) && ['oms', 'A refresh or step of a store', (job) => stepFields(job, storeField(job))],
    (stores.length > 0 || schedule.omsUpkeep) && ['omsUpkeep', 'Upkeep of a store’s tables', (job) => storeUpkeepFields(job, storeField(job))],
    may.convert() && ['survey', 'A survey', (job) => surveyFields(job, engines)],
    may.drop() && ['drop', 'A drop of a CoW table', (job) => dropFields(job, engines)],
    may.checkEngines() && ['check', 'An engine check', (job) => grid(engineField(job, engines))],
  ].filter(Boolean);
  if (!kinds.length) throw new Error('There is no store to refresh yet.');

  const chooser = choice(picked, 'kind', 'Submits', kinds);
  const drafts = new Map(kinds.map(([kind, , draw]) => {
    const job = schedule[kind] ?? {};
    return [kind, { job, fields: draw(job) }];
  }));
  const details = stack();
  const pick = (chosen) => {
    if (!drafts.has(chosen)) throw new Error('Your role and scopes do not allow its job.');
    drafts.forEach(({ job }, kind) => {
      schedule[kind] = kind === chosen ? job : undefined;
    });
    fill(details, drafts.get(chosen).fields);
  };
  chooser.onchange = ({ target }) => pick(target.value);
  pick(picked.kind);

  return form(action, schedule, async () => confirmSchedule(schedule) && send(),
    grid(
      text(schedule, 'name', 'Name', { required: true, placeholder: 'nightly-sales' }),
      chooser,
      only(canFollow, choice(schedule, 'trigger', 'Trigger', TRIGGERS)),
      only(follows, minIntervalField(schedule)),
      only(() => !follows(),
        text(schedule, 'cron', 'Cron', {
          required: true, hint: 'Minute, hour, day, month, weekday; or @hourly, @daily. A tick is skipped while the last job still runs.',
        }),
        text(schedule, 'timeZone', 'Time zone', { hint: 'Default: UTC.', suggest: Intl.supportedValuesOf('timeZone') }))),
    details,
    more('Schedule options', grid(
      choice(schedule, 'webhookOn', 'Call the webhook', [['JOB_END', 'When each job ends'], ['HEALTH_CHANGE', 'When the health changes']]),
      lines(schedule, 'scopes', 'Scopes', { hint: 'What its jobs may reach, one per line; * is everything. Default: yours for a new schedule; else as before.' }))));
}
