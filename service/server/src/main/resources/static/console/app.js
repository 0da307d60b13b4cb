// Shows the page that the address names.

import { NO_PAGE, leavePage, route, whileShown } from './address.js';
import { hasToken, onTokenRefused, signOut } from './api.js';
import { identify, may, me } from './caller.js';
import { convertPage } from './conversions/convert.js';
import { dropPage } from './conversions/drop.js';
import { editPairPage } from './conversions/edit.js';
import { findPairPage, pairPage } from './conversions/pair.js';
import { pairsPage } from './conversions/pairs.js';
import { surveyPage } from './conversions/survey.js';
import { jobPage } from './jobs/job.js';
import { jobsPage } from './jobs/jobs.js';
import { editSchedulePage, newSchedulePage } from './schedules/edit.js';
import { schedulePage } from './schedules/schedule.js';
import { schedulesPage } from './schedules/schedules.js';
import { enginesPage } from './service/engines.js';
import { setupPage } from './service/setup.js';
import { tokensPage } from './service/tokens.js';
import { askAgain, signInPage } from './sign-in.js';
import { statusPage } from './status.js';
import { editStorePage, newStorePage } from './stores/declare.js';
import { stepPage } from './stores/step.js';
import { storePage } from './stores/store.js';
import { storesPage } from './stores/stores.js';
import { tablePage } from './stores/table.js';
import { button, card, empty, fill, h, heading, notify, stack, tabs } from './ui/dom.js';
import { plainly } from './ui/wording.js';
import { erasePage } from './upkeep/erase.js';
import { erasuresPage, upkeepsPage } from './upkeep/runs.js';
import { upkeepPage } from './upkeep/upkeep.js';

/** The pages under each tab, as [route, page, who is offered it]. A tab opens its first. */
const TABS = {
  Status: [['', statusPage]],
  Conversions: [
    ['conversions', pairsPage],
    ['conversions/find', findPairPage],
    ['conversions/*', pairPage],
    ['conversions/*/edit', editPairPage, may.operate],
    ['jobs/new', convertPage, may.convert],
    ['new/survey', surveyPage, may.convert],
    ['new/drop', dropPage, may.drop],
  ],
  Upkeep: [
    ['upkeep', upkeepsPage],
    ['erasures', erasuresPage],
    ['new/upkeep', upkeepPage, may.keepUp],
    ['new/erasure', erasePage, may.erase],
  ],
  Stores: [
    ['stores', storesPage],
    ['new/store', newStorePage, may.declareStores],
    ['stores/*/edit', editStorePage, may.operate],
    ['stores/*/step', stepPage, may.operate],
    ['stores/*(?:/*)?', storePage],
    ['stores/*/tables/*(?:/*)?', tablePage],
  ],
  Schedules: [
    ['schedules', schedulesPage],
    ['schedules/new', newSchedulePage, may.schedule],
    ['schedules/*(?:/(jobs))?', schedulePage],
    ['schedules/*/edit', editSchedulePage, may.operate],
  ],
  Jobs: [['jobs', jobsPage], ['jobs/*', jobPage]],
  Engines: [['engines', enginesPage]],
  'Set-up': [['setup', setupPage]],
  Tokens: [['tokens', tokensPage, may.administer]],
};

function find(wanted) {
  for (const [tab, pages] of Object.entries(TABS)) {
    for (const [pattern, page, offered = may.read] of pages) {
      const match = wanted.match(`^${pattern.replaceAll('*', '([^/]+)')}$`);
      if (match) return { tab, offered, open: () => page(...match.slice(1).filter(Boolean).map(decodeURIComponent)) };
    }
  }
  return null;
}

function showHeader(current) {
  const offered = Object.entries(TABS).filter(([, [[, , allowed = may.read]]]) => allowed());
  fill(document.querySelector('nav'), tabs(offered.map(([tab, [[first]]]) => [first, tab, tab === current])));
  const scopes = me.scopes.join(', ');
  fill(document.getElementById('who'), h('span', { title: scopes }, [me.name, me.role ?? 'no role', scopes].filter(Boolean).join(' · ')));
}

async function signedInPage() {
  await identify();
  const found = find(route());
  showHeader(found?.tab);
  if (!found) throw new Error(NO_PAGE);
  if (!may.read()) throw new Error(`${me.name} has no role. Ask an admin to add you to one of Tarn’s groups at your OIDC issuer.`);
  if (!found.offered()) throw new Error(`The role and scopes of ${me.name} do not allow it.`);
  return found.open();
}

const refusal = (error) => [
  heading('Cannot show this page'),
  card(null, empty(null, error instanceof URIError ? NO_PAGE : plainly(error.message), button('Try again', show))),
];

async function show() {
  leavePage();
  const visit = whileShown();
  const main = document.querySelector('main');
  main.inert = true;
  notify(null);
  const page = hasToken() ? await signedInPage().catch((error) => !visit.aborted && refusal(error)) : signInPage(show);
  if (visit.aborted) return;
  document.body.classList.toggle('signed-out', !hasToken());
  main.inert = false;
  fill(main, stack(page));
  scrollTo(0, 0);
}

document.getElementById('sign-out').onclick = signOut;
onTokenRefused((refusal) => askAgain(refusal, () => identify().then(() => showHeader(find(route())?.tab), notify)));
addEventListener('hashchange', show);
show();
