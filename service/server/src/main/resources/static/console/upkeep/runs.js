// The jobs that change tables in place.

import { getAll } from '../api.js';
import { may } from '../caller.js';
import { jobsOf } from '../jobs/jobs.js';
import { card, empty, heading, linkButton, tabs } from '../ui/dom.js';
import { live } from '../ui/live.js';
import { table } from '../ui/table.js';
import { BLOCKED_COLUMNS } from './results.js';

async function runsPage(type, none) {
  return [
    heading('Upkeep', 'Work on your own tables, in place.',
      may.erase() && linkButton('new/erasure', 'New erasure'), may.keepUp() && linkButton('new/upkeep', 'New upkeep', 'primary')),
    tabs([['upkeep', 'Upkeep runs', type === 'UPKEEP'], ['erasures', 'Erasures', type === 'ERASURE']]),
    type === 'ERASURE' && await live(() => getAll('erasures/blocked'), (items) => items.length > 0 && card('Blocked', table(items, BLOCKED_COLUMNS))),
    card(null, await jobsOf({ type }, none)),
  ];
}

export const upkeepsPage = () =>
  runsPage('UPKEEP', empty('No upkeep yet', 'Upkeep makes a table readable with no second table: it applies its deletes and merges its small files.'));

export const erasuresPage = () =>
  runsPage('ERASURE', empty('No erasures yet', 'An erasure removes deleted rows and dropped columns from storage, and gives a verdict on each table.'));
