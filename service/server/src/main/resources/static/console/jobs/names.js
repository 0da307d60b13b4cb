// How other pages speak of a job.

import { go } from '../address.js';
import { submit } from '../api.js';
import { h, link, words } from '../ui/dom.js';
import { count } from '../ui/format.js';

/** The API lists no more of what a job or schedule works on. */
const MOST_NAMES = 100;

export const TYPES = {
  CONVERSION: 'Conversion',
  SURVEY: 'Survey',
  DROP: 'Drop',
  UPKEEP: 'Upkeep',
  ERASURE: 'Erasure',
  CHECK: 'Engine check',
  OMS_REFRESH: 'Store refresh',
  OMS_INITIALIZE: 'Store initialization',
  OMS_CONFIGURE_PATHS: 'Store paths',
  OMS_INGEST: 'Store ingest',
  OMS_PROCESS: 'Store processing',
  OMS_UPKEEP: 'Store upkeep',
  OMS_FORGET: 'Forgetting history',
};

export const typeName = (type) => TYPES[type] ?? words(type);
export const jobLink = (id) => id && link(`jobs/${id}`, h('code', {}, id.slice(0, 8)));

export const outcome = ({ counts }) =>
  Object.entries(counts).map(([status, n]) => `${count(n)} ${words(status).toLowerCase()}`).join(', ') || null;

export function subject({ worksOn }, shown = 1) {
  const rest = worksOn.length - shown;
  const others = rest > 0 ? ` and ${worksOn.length === MOST_NAMES ? 'at least ' : ''}${rest} more` : '';
  return worksOn.slice(0, shown).join(', ') + others || null;
}

/** Submits one job, and opens its page. */
export async function startJob(path, body, method) {
  const job = await submit(path, body, method);
  go(`jobs/${job.id}`);
}
