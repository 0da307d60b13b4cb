// The stores and schedules as one document, which an operator may change and apply.

import { path } from '../address.js';
import { get, getTagged, postTagged } from '../api.js';
import { may } from '../caller.js';
import { forgetting, storeLosses } from '../stores/losses.js';
import { accepted, badge, card, fill, h, heading, muted, row, stack, words } from '../ui/dom.js';
import { explainConflict } from '../ui/edit.js';
import { area, tick } from '../ui/fields.js';
import { form, wrong } from '../ui/form.js';
import { counted } from '../ui/format.js';
import { table } from '../ui/table.js';

export async function setupPage() {
  let seen = await getTagged('setup');
  const given = { document: JSON.stringify(seen.value, null, 2), dryRun: true };
  const title = heading('Set-up', 'The stores and schedules in your scopes, as JSON. For YAML, use tarn export and tarn apply.');
  if (!may.operate()) return [title, card(null, h('pre', {}, given.document))];

  const outcome = stack();
  const send = async () => {
    fill(outcome);
    const { dryRun, prune } = given;
    const request = { ...parse(given.document), prune };
    const plan = await apply({ ...request, dryRun: true }, seen.tag);
    if (!dryRun && !accepted((await Promise.all(plan.value.changes.map(losses))).flat())) return;
    const applied = dryRun ? plan : await apply({ ...request, dryRun }, seen.tag);
    fill(outcome, card(dryRun ? 'What it would change' : 'What it changed', changeTable(applied.value.changes)));
    if (!dryRun) seen = applied;
  };
  return [title, card(null, form('Apply', given, send,
    area(given, 'document', 'Document', { required: true, rows: 18, hint: 'All of it is applied, or none. A secret that shows as *** stays as it is.' }),
    row(tick(given, 'dryRun', 'Dry run'), tick(given, 'prune', 'Delete what it does not name')))), outcome];
}

const apply = (request, tag) => postTagged('setup/apply', request, { 'If-Match': tag }).catch(explainConflict).catch((error) => {
  // The document is written in the API's own names.
  throw error.errors?.length ? wrong('document', error.errors.map(({ field, message }) => `'${field}: ${message}'`).join('; ')) : error;
});

/** What a schedule's job destroys, by the values that make it do so. Nobody is asked at a tick. */
const DESTROYS = [
  [/^erasure\./, 'erase the history of its tables'],
  [/^drop\./, 'drop a CoW table'],
  [/^upkeep\.expireAfter=/, 'expire snapshots'],
  [/^oms\.reset=true/, 'wipe its store'],
  [/^omsUpkeep\.operations\[\d+]=VACUUM/i, 'vacuum tables'],
];

/** Each value as [field, value], named as a change's differences are. */
const flattened = (node, field = '') => (node === null || typeof node !== 'object' ? [[field, node]]
  : Object.entries(node).flatMap(([key, child]) => flattened(child, Array.isArray(node) ? `${field}[${key}]` : `${field && `${field}.`}${key}`)));

async function losses({ kind, name, action, differences }) {
  if (action === 'UNCHANGED') return [];
  if (action === 'DELETE') return kind === 'STORE' ? forgetting(name) : `The schedule ${name} is deleted.`;
  if (kind === 'STORE') return storeLosses(name, differences);
  // Any change can make such a job reach further, so the whole schedule is judged as it will be.
  const before = action === 'UPDATE' ? flattened(await get(path`schedules/${name}`)) : [];
  const after = [...new Map([...before, ...differences.map(({ field, to }) => [field, to])])]
    .filter(([, value]) => value != null).map((entry) => entry.join('='));
  const has = (pattern) => after.some((value) => pattern.test(value));
  return has(/^\w+\.dryRun=true/) ? [] : DESTROYS.filter(([pattern]) => has(pattern)).map(([, deed]) => `Each run of the schedule ${name} will ${deed}.`);
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw wrong('document', `is not JSON (${error.message})`);
  }
}

const difference = ({ field, from, to }) => h('div', {}, `${field}: ${from ?? 'unset'} → ${to ?? 'unset'}`);

function changeTable(all) {
  const changes = all.filter(({ action }) => action !== 'UNCHANGED');
  return stack(
    changes.length > 0 && table(changes, [
      ['Change', (change) => badge(change.action)],
      ['Kind', (change) => words(change.kind)],
      ['Name', (change) => change.name],
      ['Values', (change) => change.differences.map(difference), { kind: 'prose' }],
    ]),
    muted(`${counted(changes.length, 'change')}, ${all.length - changes.length} unchanged.`));
}
