// Acting on a store's findings: the button of one, and the form for all.

import { path } from '../address.js';
import { may } from '../caller.js';
import { formWithDryRun } from '../jobs/dry-run.js';
import { startJob } from '../jobs/names.js';
import { jobOptions } from '../jobs/options.js';
import { button, confirming } from '../ui/dom.js';
import { grid, names, size } from '../ui/fields.js';

const route = (store) => path`oms/stores/${store}/upkeep`;

const vacuumQuestion = (tables) =>
  `Vacuum ${tables}? Files that were removed before the retention are deleted, and no version that needs them can be read again.`;

/** Nothing for a finding that upkeep cannot mend, or that this user may not. */
export function mendButton(store, { puid, database, table }, kind) {
  const run = (operation) => () => startJob(route(store), { tables: [puid], operations: [operation] });
  switch (kind) {
    case 'SMALL_FILES': return may.operate() && button('Optimize', run('OPTIMIZE'));
    case 'HIDDEN_ROWS': return may.operate() && button('Purge', run('REORG'));
    case 'REMOVED_FILES': return may.administer() && confirming('Vacuum', vacuumQuestion(`${database}.${table}`), run('VACUUM'));
    default: return null;
  }
}

export const storeUpkeepFields = (job, storeField) => [
  grid(
    storeField,
    names(job, 'tables', 'Tables', { hint: 'Each as database.table, with commas. Default: every table with a finding.' }),
    names(job, 'operations', 'Operations', { hint: `With commas. Default: OPTIMIZE, REORG.${may.administer() ? ' VACUUM runs only if you add it.' : ''}` }),
    size(job, 'maxBytes', 'Write at most', { hint: 'For one run, such as 20GB. Default: no bound.' })),
  jobOptions(job),
];

/** Only a VACUUM destroys anything. */
export const confirmStoreUpkeep = ({ operations, tables }) => !operations?.some((name) => /vacuum/i.test(name))
  || confirm(vacuumQuestion(tables?.join(', ') ?? 'each table with removed files'));

export async function upkeep(store) {
  const job = {};
  return formWithDryRun('Run', route(store), job, storeUpkeepFields(job), () => confirmStoreUpkeep(job));
}
