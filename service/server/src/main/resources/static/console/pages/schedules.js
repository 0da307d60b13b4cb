import { get, post, remove } from '../api.js';
import { badge, button, card, empty, fill, h, heading, table } from '../dom.js';
import { choice, fields, form, input } from '../form.js';
import { when } from '../format.js';
import { live } from '../live.js';
import { engineChoice, sourceFields } from './convert.js';
import { jobLink, typeName } from './jobs.js';

const newButton = () => h('a.button.primary', { href: '#/schedules/new' }, 'New schedule');

export async function schedulesPage() {
  const list = await live(() => get('schedules'), ({ items }) => (items.length
    ? table(items, [
      ['Name', (schedule) => schedule.name],
      ['State', (schedule) => badge(schedule.paused ? 'PAUSED' : 'ACTIVE')],
      ['Submits', (schedule) => [describe(schedule), schedule.lastError && ` Failed: ${schedule.lastError}`], 'prose'],
      ['When', (schedule) => [h('code', {}, schedule.cron), ` ${schedule.timeZone}`]],
      ['Next', (schedule) => when(schedule.nextTickAt)],
      ['Last job', (schedule) => jobLink(schedule.lastJobId)],
      ['', (schedule) => actions(schedule, () => list.reload())],
    ])
    : empty('No schedules yet', 'A schedule keeps a conversion or a store fresh without you.', newButton())));
  return [heading('Schedules', 'Submissions that repeat by cron.', newButton()), card(null, list)];
}

function describe({ conversion, drop, oms, survey, worksOn }) {
  if (oms) return `${typeName(`OMS_${oms.step ?? 'REFRESH'}`)} of ${oms.store}`;
  if (drop) return `Drop in ${drop.catalog}.${drop.schema}`;
  if (!conversion) return `${survey ? 'Survey' : 'Check'} of ${worksOn.join(', ')}`;
  const [first, ...more] = conversion.syncs ?? [];
  if (!first) return `Conversion of ${conversion.syncJson}`;
  return `Conversion of ${first.catalog}.${first.schema}.${first.morTable ?? '*'}${more.length ? ` and ${more.length} more` : ''}`;
}

function actions({ id, name, paused }, reload) {
  return [
    button(paused ? 'Resume' : 'Pause', () => post(`schedules/${id}/${paused ? 'resume' : 'pause'}`).then(reload)),
    button('Delete', () => confirm(`Delete the schedule ${name}? Its jobs stay.`) && remove(`schedules/${id}`).then(reload), 'quiet'),
  ];
}

export async function newSchedulePage() {
  const stores = (await get('oms/stores')).items.map(({ name }) => [name, `Refresh of the store ${name}`]);
  const conversionFields = [sourceFields(), await engineChoice()];
  const details = fields(conversionFields);
  const work = choice('Submits', 'store', [['', 'A conversion'], ...stores]);
  work.onchange = (event) => fill(details, !event.target.value && conversionFields);

  const submit = async ({ store, catalog, schema, morTable, engine, ...timing }) => {
    await post('schedules', { ...timing, ...(store ? { oms: { store } } : { conversion: { engine, syncs: [{ catalog, schema, morTable }] } }) });
    location.hash = '#/schedules';
  };
  return [
    heading('New schedule', 'A tick is skipped while the job of an earlier one still runs.'),
    card(null, form('Create', submit,
      fields(
        input('Name', 'name', null, { required: true, placeholder: 'nightly-sales' }),
        input('Cron', 'cron', 'Minute, hour, day, month, weekday.', { required: true, value: '0 3 * * *' }),
        input('Time zone', 'timeZone', null, { value: Intl.DateTimeFormat().resolvedOptions().timeZone }),
        work),
      details)),
  ];
}
