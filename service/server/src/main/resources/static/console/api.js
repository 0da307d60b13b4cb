// Calls to the public API, with the token that the user signed in with.

const TOKEN = 'tarn-token';

export const signedIn = () => sessionStorage.getItem(TOKEN) !== null;

export async function signIn(token) {
  await call('GET', 'engines', undefined, token);
  sessionStorage.setItem(TOKEN, token);
}

export function signOut() {
  sessionStorage.removeItem(TOKEN);
  dispatchEvent(new Event('hashchange'));
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  return call('GET', given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

export const post = (path, body) => call('POST', path, body);
export const remove = (path) => call('DELETE', path);

/** A tag for paths, whose values stay one segment each. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

async function call(method, url, body, token = sessionStorage.getItem(TOKEN)) {
  const request = new Request(`api/v1/${url}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  });
  const response = await fetch(request).catch(() => {
    throw new Error('Cannot reach Tarn.');
  });
  const answer = await response.json().catch(() => null);
  if (response.status === 401 && signedIn()) {
    signOut();
  }
  if (!response.ok) {
    throw new Error(answer?.detail ?? `Tarn answered HTTP ${response.status}.`);
  }
  return answer;
}
