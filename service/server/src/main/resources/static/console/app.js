// Shows the page that the address names.

import { signedIn, signOut } from './api.js';
import { card, empty, fill, link, notify, stack } from './dom.js';
import { conversionPage, conversionsPage } from './pages/conversions.js';
import { convertPage } from './pages/convert.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { newSchedulePage, schedulesPage } from './pages/schedules.js';
import { signInPage } from './pages/sign-in.js';
import { storePage, storesPage } from './pages/store.js';
import { tablePage } from './pages/table.js';

const ROUTES = [
  ['jobs', jobsPage],
  ['jobs/new', convertPage],
  ['jobs/*', jobPage],
  ['conversions', conversionsPage],
  ['conversions/*', conversionPage],
  ['stores', storesPage],
  ['stores/*', storePage],
  ['stores/*/tables/*', tablePage],
  ['schedules', schedulesPage],
  ['schedules/new', newSchedulePage],
];

async function pageAt(route) {
  for (const [pattern, page] of ROUTES) {
    const match = route.match(`^${pattern.replaceAll('*', '([^/]+)')}$`);
    if (match) return page(...match.slice(1).map(decodeURIComponent));
  }
  throw new Error('There is no page at this address.');
}

let latest = 0;

async function show() {
  const turn = ++latest;
  const route = location.hash.slice(2) || 'jobs';
  const page = signedIn()
    ? await pageAt(route).catch((error) => card(null, empty('Cannot show this page', error.message, link('jobs', 'Go to the jobs'))))
    : signInPage(show);
  if (turn !== latest) return;
  notify(null);
  document.body.classList.toggle('signed-out', !signedIn());
  for (const tab of document.querySelectorAll('nav a')) {
    tab.ariaCurrent = `#/${route}`.startsWith(tab.hash) ? 'page' : null;
  }
  fill(document.querySelector('main'), stack(page));
  scrollTo(0, 0);
}

document.getElementById('sign-out').onclick = signOut;
addEventListener('hashchange', show);
show();
