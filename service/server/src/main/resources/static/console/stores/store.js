// A store's page: its health and actions, and one of its views below them.

import { go, path, withQuery } from '../address.js';
import { get, remove } from '../api.js';
import { may } from '../caller.js';
import { healthNote } from '../health.js';
import { jobsOf } from '../jobs/jobs.js';
import { jobLink, startJob } from '../jobs/names.js';
import { badge, button, card, confirming, facts, heading, linkButton } from '../ui/dom.js';
import { when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { audit } from './audit.js';
import { findings } from './findings.js';
import { views } from './insights.js';
import { forgetting } from './losses.js';
import { overview } from './overview.js';
import { schemaChanges } from './schema-changes.js';
import { jobOfStore, place } from './stores.js';
import { tables } from './tables.js';
import { upkeep } from './upkeep.js';

export async function storePage(name, view) {
  const route = path`oms/stores/${name}`;
  const page = path`stores/${name}`;
  const edit = await get(`${route}/can-edit`);
  const load = async () => {
    const store = await get(route);
    return [store, await jobOfStore(store)];
  };
  const summary = await live(load, ([store, jobId]) => [
    heading(name, place(store), may.operate() && [
      edit.allowed && [
        confirming('Forget', `${forgetting(name)} Go on?`, () => remove(route).then(() => go('stores'))),
        linkButton(`${page}/edit`, 'Edit'),
      ],
      linkButton(withQuery('schedules/new', { store: name }), 'Schedule'),
      linkButton(`${page}/step`, 'Run a step'),
      button('Refresh', () => startJob(`${route}/refresh`), 'primary'),
    ]),
    healthNote(store, jobId),
    card(null, facts({
      Health: badge(store.health),
      'Last good refresh': when(store.lastRefreshedAt) ?? 'never',
      'Last failure': store.lastFailure ? [when(store.lastFailure.at), ' ', jobLink(store.lastFailure.jobId)] : 'none',
      Freshness: store.freshness ?? 'by its schedule',
      Retention: store.retention ?? 'for ever',
      Engine: store.engine,
    })),
  ]);
  return [summary, views(page, view, {
    '': ['Overview', () => overview(name)],
    tables: ['Tables', () => tables(name)],
    findings: ['Findings', () => findings(name)],
    ...may.operate() && { upkeep: ['Upkeep', () => upkeep(name)] },
    'schema-changes': ['Schema changes', () => schemaChanges(name)],
    audit: ['Audit', () => audit(name)],
    jobs: ['Jobs', async () => card(null, await jobsOf({ store: name }))],
  })];
}
