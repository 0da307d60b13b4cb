// The form of a job on a store, with the options that the Refresh button leaves at their defaults.

import { path } from '../address.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { jobOptions } from '../jobs/options.js';
import { card, heading, row } from '../ui/dom.js';
import { choice, grid, more, number, only, text, tick } from '../ui/fields.js';
import { form } from '../ui/form.js';

const STEPS = [
  ['REFRESH', 'Refresh: all that is needed'],
  ['INITIALIZE', 'Initialize: create missing tables'],
  ['CONFIGURE_PATHS', 'Configure paths: find the tables'],
  ['INGEST', 'Ingest: copy new commits'],
  ['PROCESS', 'Process: update the figures'],
];

export function stepFields(job, storeField) {
  const is = (...steps) => () => steps.includes(job.step);
  return [
    grid(
      storeField,
      choice(job, 'step', 'Step', STEPS),
      only(is('REFRESH', 'INGEST'),
        text(job, 'triggerInterval', 'Run continuously, every', { hint: 'Such as 30s. Empty ends the job once it has caught up.' }))),
    may.administer() && only(is('INITIALIZE'), row(tick(job, 'reset', 'Reset: wipe the store first'))),
    more('Step options',
      grid(
        only(is('INGEST'),
          number(job, 'startingStream', 'First stream', { hint: 'Default: 1.' }),
          number(job, 'endingStream', 'Last stream', { hint: 'Default: 50.' })),
        number(job, 'triggerMaxFiles', 'Commits per batch', { hint: 'Default: 50000.' }),
        number(job, 'maxSnapshotRows', 'Most snapshot rows', { hint: 'For one table in one run; its newest versions come first. Default: 10000000.' }),
        may.nameFolders() && text(job, 'checkpointBase', 'Checkpoint folder', { hint: 'Default: in the store.' }),
        text(job, 'checkpointSuffix', 'Checkpoint suffix')),
      row(
        tick(job, 'skipInitializeOMS', 'Create no missing tables'),
        tick(job, 'skipPathConfig', 'Look for no new tables'),
        tick(job, 'skipWildcardPathsConsolidation', 'Merge no streams'),
        tick(job, 'truncatePathConfig', 'Drop paths that were inserted by SQL'))),
    jobOptions(job),
  ];
}

/** Only a reset destroys anything. */
export const confirmStep = ({ store, reset }) => !reset || confirm(`Wipe the store ${store}? History that the source logs no longer hold is lost for good.`);

export async function stepPage(store) {
  const job = {};
  const send = async () => {
    const { step, ...options } = job;
    if (confirmStep({ ...job, store })) {
      await startJob(path`oms/stores/${store}/${step.toLowerCase().replace('_', '-')}`, options);
    }
  };
  return [heading(`Run a step of ${store}`), card(null, form('Run', job, send, stepFields(job)))];
}
