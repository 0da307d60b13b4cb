// Calls to the public API, with the token that the user signed in with.

import { whileShown, withQuery } from './address.js';

const TOKEN = 'tarn-token';
const UNANSWERED = 'tarn-unanswered';
const TEMPORARY = [429, 502, 503, 504];
const RETRY_MILLIS = 2000;
// A read of a store may wait 30 s for its turn, and then take 30 s.
const TIMEOUT_MILLIS = 70_000;
// Later, the same request is more likely meant as a new job.
const REPEAT_MILLIS = 10 * 60_000;

const away = document.getElementById('away');

/** Why a call failed. With no status, no answer came. */
export class Problem extends Error {
  constructor({ detail, status, code, errors = [] }) {
    super(detail);
    Object.assign(this, { status, code, errors });
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export async function signIn(token) {
  await call('GET', 'me', { token });
  sessionStorage.setItem(TOKEN, token);
}

export function signOut() {
  away.hidden = true;
  sessionStorage.clear();
  dispatchEvent(new Event('hashchange'));
}

/** Asks until the service answers, or the user leaves the page. */
export async function get(path, query = {}) {
  const signal = whileShown();
  for (;;) {
    try {
      const answer = await call('GET', withQuery(path, query), { signal });
      away.hidden = true;
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      away.hidden = Boolean(error.status) && !TEMPORARY.includes(error.status);
      if (away.hidden) throw error;
      away.textContent = `This page keeps trying by itself. ${error.status ? error.message : 'Cannot reach Tarn.'}`;
      await new Promise((resume) => setTimeout(resume, RETRY_MILLIS));
    }
  }
}

export const post = (path, body) => call('POST', path, { body });
export const put = (path, body) => call('PUT', path, { body });
export const remove = (path) => call('DELETE', path);

/**
 * Submits a job for each body, and returns the jobs. Until all are accepted, the same call
 * has the same idempotency keys, also after a reload.
 */
export async function submit(path, bodies = [undefined], method = 'POST') {
  const request = JSON.stringify([path, bodies]);
  const earlier = JSON.parse(sessionStorage.getItem(UNANSWERED));
  // randomUUID is missing on plain HTTP.
  const key = earlier?.request === request && Date.now() - earlier.at < REPEAT_MILLIS
    ? earlier.key
    : crypto.getRandomValues(new Uint32Array(4)).join('-');
  sessionStorage.setItem(UNANSWERED, JSON.stringify({ request, key, at: Date.now() }));
  const jobs = [];
  for (const body of bodies) {
    jobs.push(await call(method, path, { body, headers: { 'Idempotency-Key': `console-${key}-${jobs.length}` } }));
  }
  sessionStorage.removeItem(UNANSWERED);
  return jobs;
}

async function call(method, url, { body, headers, signal, token = sessionStorage.getItem(TOKEN) } = {}) {
  const request = new Request(`api/v1/${url}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MILLIS), signal].filter(Boolean)),
  });
  const silence = () => {
    throw new Problem({ detail: 'Tarn did not answer. It is safe to try again.' });
  };
  const response = await fetch(request).catch(silence);
  if (response.ok) {
    return response.status === 204 ? null : response.json().catch(silence);
  }
  const problem = await response.json().catch(() => null);
  if (response.status === 401 && hasToken()) signOut();
  throw new Problem({ detail: `Tarn answered HTTP ${response.status}.`, ...problem, status: response.status });
}
