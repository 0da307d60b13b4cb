// The address names the page, and its query holds the filters, so that Back, a reload and a shared link keep them.

const parts = () => location.hash.slice(2).split(/\?(.*)/s);

export const NO_PAGE = 'There is no page at this address.';

export const route = () => parts()[0];
export const query = () => Object.fromEntries(new URLSearchParams(parts()[1]));

/** A tag for paths, whose values stay one segment each. */
export const path = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

export function withQuery(base, values) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== '');
  return given.length ? `${base}?${new URLSearchParams(given)}` : base;
}

export function go(to) {
  location.hash = `#/${to}`;
}

/** Changes the query, and neither draws the page anew nor adds to the history. */
export const remember = (changes) => history.replaceState(null, '', `#/${withQuery(route(), { ...query(), ...changes })}`);

let visit = new AbortController();

/** Aborts when the user leaves the page that is shown now. */
export const whileShown = () => visit.signal;

export function leavePage() {
  visit.abort();
  visit = new AbortController();
}
