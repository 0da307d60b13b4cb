// Calls to the public API, with the token that the user signed in with.

import { whileShown, withQuery } from './address.js';

const TOKEN = 'tarn-token';
const UNANSWERED = 'tarn-unanswered';
const SIGNED_IN = 'tarn-signed-in';
const SILENCE = 'Tarn did not answer, so this may or may not have been done.';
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

let refused = () => {};

/** Calls the listener with the refusal whenever the token that the user signed in with no longer works. */
export function onTokenRefused(listener) {
  refused = listener;
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export async function signIn(token) {
  await call('GET', 'me', { token, silence: 'Cannot reach Tarn.' });
  sessionStorage.setItem(TOKEN, token);
  dispatchEvent(new Event(SIGNED_IN));
}

export function signOut() {
  sessionStorage.clear();
  dispatchEvent(new Event('hashchange'));
}

const nextSignIn = (signal) => new Promise((resume, abandon) => {
  addEventListener(SIGNED_IN, resume, { once: true, signal });
  signal.addEventListener('abort', () => abandon(signal.reason));
});

const retrying = new Set();

export const get = async (path, query) => (await getTagged(path, query)).value;

/** Asks until the service answers, or the user leaves the page. Gives {value, tag}, with the tag for If-Match. */
export async function getTagged(path, query = {}) {
  const signal = whileShown();
  const read = Symbol(path);
  try {
    for (;;) {
      const token = sessionStorage.getItem(TOKEN);
      try {
        return await call('GET', withQuery(path, query), { signal });
      } catch (error) {
        signal.throwIfAborted();
        if (error.status === 401) {
          if (token === sessionStorage.getItem(TOKEN)) await nextSignIn(signal);
          continue;
        }
        if (error.status && !TEMPORARY.includes(error.status)) throw error;
        retrying.add(read);
        away.textContent = `This page keeps trying by itself. ${error.status ? error.message : 'Cannot reach Tarn.'}`;
        away.hidden = false;
        await new Promise((resume) => setTimeout(resume, RETRY_MILLIS));
      }
    }
  } finally {
    retrying.delete(read);
    away.hidden = retrying.size === 0;
  }
}

/** The items of every page of a list. */
export async function getAll(path, query) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...query, cursor, limit: 1000 });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/** A change is carried through, but what its page would do next is not if the user has left. */
async function change(work) {
  const visit = whileShown();
  const answer = await work.catch((error) => {
    throw error.status === 401 ? new Error('This was not done, because you had been signed out. Try it again.') : error;
  });
  visit.throwIfAborted();
  return answer;
}

export const postTagged = (path, body, headers) => change(call('POST', path, { body, headers }));
export const post = async (path, body) => (await postTagged(path, body)).value;
export const put = async (path, body, headers) => (await change(call('PUT', path, { body, headers }))).value;
export const remove = (path) => change(call('DELETE', path));

/** Submits a job, and returns it. Until it is accepted, the same call has the same idempotency key, also after a reload. */
export const submit = (path, body, method = 'POST') => change(submitOnce(method, path, body));

async function submitOnce(method, path, body) {
  const request = JSON.stringify([path, body]);
  // randomUUID is missing on plain HTTP.
  const key = unanswered()[request]?.key ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  const note = (entry) => sessionStorage.setItem(UNANSWERED, JSON.stringify({ ...unanswered(), [request]: entry }));
  note({ key, at: Date.now() });
  const headers = { 'Idempotency-Key': `console-${key}` };
  const { value: job } = await call(method, path, { body, headers, silence: 'Tarn did not answer. It is safe to submit this again.' });
  note(undefined);
  return job;
}

const unanswered = () => Object.fromEntries(
  Object.entries(JSON.parse(sessionStorage.getItem(UNANSWERED)) ?? {}).filter(([, { at }]) => Date.now() - at < REPEAT_MILLIS));

async function call(method, url, { body, headers, signal, silence = SILENCE, token: given } = {}) {
  const token = given ?? sessionStorage.getItem(TOKEN);
  const request = new Request(`api/v1/${url}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MILLIS), signal].filter(Boolean)),
  });
  const noAnswer = () => {
    throw new Problem({ detail: silence });
  };
  const response = await fetch(request).catch(noAnswer);
  if (response.ok) {
    return { value: response.status === 204 ? null : await response.json().catch(noAnswer), tag: response.headers.get('ETag') };
  }
  const problem = await response.json().catch(() => null);
  const error = new Problem({ detail: `Tarn answered HTTP ${response.status}.`, ...problem, status: response.status });
  if (error.status === 401 && !given && token === sessionStorage.getItem(TOKEN)) refused(error);
  throw error;
}
