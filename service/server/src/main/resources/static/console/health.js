// How pairs, schedules and stores show their health.

import { jobLink } from './jobs/names.js';
import { badge, note, tone } from './ui/dom.js';
import { choice } from './ui/fields.js';
import { said } from './ui/table.js';
import { plainly } from './ui/wording.js';

export const UNWELL = 'FAILING,STALE';

export const healthFilter = (query) =>
  choice(query, 'health', 'Health', [['', 'Any'], [UNWELL, 'Failing or stale'], ['FAILING', 'Failing'], ['STALE', 'Stale'], ['PENDING', 'Pending'], ['OK', 'OK']]);

export const healthColumns = () => [
  ['Health', (item) => badge(item.health), { sort: '-health' }],
  said('Reason', 'healthReason'),
];

export const healthNote = ({ health, healthReason, failuresInARow }, jobId) => health !== 'OK' && note(tone(health), [
  plainly(healthReason),
  failuresInARow > 1 && ` (${failuresInARow} failures in a row)`,
  jobId && [' · Job ', jobLink(jobId)],
]);
