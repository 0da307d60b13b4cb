// The fields that every submission takes.

import { get } from '../api.js';
import { choice, grid, more, number, settings, text } from '../ui/fields.js';

/** The default engine comes first. */
export async function engineOptions() {
  const names = (await get('engines')).items.map(({ name }) => name);
  return names.sort((a, b) => (b === 'local') - (a === 'local')).map((name) => [name, name]);
}

export const engineField = (job, engines) => choice(job, 'engine', 'Engine', engines);

export const jobOptions = (job, { retried = true } = {}) => more('Job options', grid(
  text(job, 'timeout', 'Timeout', { hint: 'Such as 30m. Default: 6h, and none for a continuous job.' }),
  retried && number(job, 'maxAttempts', 'Attempts', { hint: 'Default: 3.' }),
  number(job, 'priority', 'Priority', { hint: 'From -1000 to 1000. Higher starts first, among your team’s jobs.' }),
  text(job, 'webhook', 'Webhook', { hint: 'A URL that is told when the job ends.' }),
  settings(job, 'labels', 'Labels', { hint: 'A line of name=value for each.' }),
  settings(job, 'conf', 'Spark settings', { hint: 'A line of name=value for each. A stored secret shows as ***.' })));
