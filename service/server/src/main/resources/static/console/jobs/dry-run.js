// A form whose job can be tried first. The plan shows below the form, which keeps what was typed.

import { path } from '../address.js';
import { get, submit } from '../api.js';
import { badge, card, fill, muted, note, row, stack } from '../ui/dom.js';
import { form } from '../ui/form.js';
import { live } from '../ui/live.js';
import { plainly } from '../ui/wording.js';
import { jobLink, outcome, startJob } from './names.js';
import { errorBeyondResults, resultsCard } from './results.js';

const DRY_RUN = 'Dry run';

/** confirmed() says whether a real run may start. request() gives what is sent, if that is not the job as the fields write it. */
export function formWithDryRun(action, route, job, fields, confirmed, request = () => job) {
  const plan = stack();
  const send = async (chosen) => {
    if (chosen === DRY_RUN) fill(plan, await planOf(await submit(route, { ...request(), dryRun: true }))).scrollIntoView({ block: 'nearest' });
    else if (confirmed()) await startJob(route, request());
  };
  const element = form([DRY_RUN, action], job, send, fields);
  // A plan of other options would mislead.
  element.addEventListener('input', () => fill(plan));
  return [card(null, element), plan];
}

async function planOf({ id }) {
  const route = path`jobs/${id}`;
  let job;
  const load = async () => {
    job = await get(route);
    return { ...job, failure: await errorBeyondResults(job) };
  };
  const state = await live(load, (seen) => stack(
    row(badge(seen.state), jobLink(id), muted(outcome(seen.progress))),
    seen.waitingFor && note('idle', seen.waitingFor.message),
    seen.failure && note('bad', plainly(seen.failure)),
    seen.warnings.map((warning) => note('warn', plainly(warning)))), (seen) => seen.finishedAt);
  return [card('Dry run: nothing is changed', state), await resultsCard(`${route}/results`, () => job)];
}
