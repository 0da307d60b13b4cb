// Building blocks. Strings only ever become text nodes, so no name can carry markup.

import { plainly } from './wording.js';

export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const link = (route, ...children) => h('a', { href: `#/${route}` }, children);
export const linkButton = (route, label, style) => h(style ? `a.button.${style}` : 'a.button', { href: `#/${route}` }, label);
export const row = (...children) => h('div.row', {}, children);
export const stack = (...children) => h('div.stack', {}, children);
export const columns = (...children) => h('div.columns', {}, children);
export const card = (title, ...children) => h('section.card', {}, title && h('h2', {}, title), children);
export const note = (tone, text) => h(`p.note.${tone}`, {}, text);
export const muted = (text) => h('div.muted', {}, text);
export const empty = (title, advice, ...next) => h('div.empty', {}, title && h('h2', {}, title), h('p', {}, advice), row(next));

/** Each is [route, label, whether it is the current one]. */
export const tabs = (entries) => h('div.tabs', {}, entries.map(([route, label, current]) =>
  h('a', { href: `#/${route}`, ariaCurrent: current ? 'page' : null }, label)));

export function heading(title, subtitle, ...actions) {
  document.title = `${title} · Tarn`;
  return h('div.row.spread', {}, h('div', {}, h('h1', {}, title), muted(subtitle)), row(actions));
}

export function facts(entries, size = 'small') {
  return h(`dl.facts.${size}`, {}, Object.entries(entries).map(([name, value]) =>
    h('div', {}, h('dt', {}, name), h('dd', {}, value ?? '–'))));
}

const TONES = {
  good: ['SUCCEEDED', 'SYNCED', 'UP_TO_DATE', 'SURVEYED', 'DONE', 'ERASED', 'OK', 'CREATE'],
  busy: ['STARTING', 'RUNNING', 'PLANNED', 'UPDATE', 'WATCHING'],
  warn: ['STALE', 'SMALL_FILES', 'HIDDEN_ROWS', 'REMOVED_FILES', 'SILENCE', 'LAG', 'PAUSED', 'DEFERRED', 'GONE'],
  bad: ['FAILED', 'FAILING', 'BLOCKED', 'DELETE', 'EXPIRED'],
};

export const tone = (state) => Object.keys(TONES).find((name) => TONES[name].includes(state)) ?? 'idle';

/** A constant of the API, as people write it. */
export const words = (name) => (!name || ['OK', 'CDC'].includes(name) ? name : name[0] + name.slice(1).toLowerCase().replaceAll('_', ' '));
export const badge = (state) => h(`span.badge.${tone(state)}`, {}, words(state));

/** Shows a failure above the page; with none, takes it away. */
export function notify(error) {
  if (error?.name === 'AbortError') return;
  Object.assign(document.getElementById('notice'), { hidden: !error, textContent: plainly(error?.message) ?? '' });
}

export function button(label, action, style) {
  return h(style ? `button.${style}` : 'button', {
    type: 'button',
    async onclick() {
      // A button that is disabled would lose the focus.
      if (this.ariaDisabled) return;
      this.ariaDisabled = 'true';
      await Promise.resolve().then(action).then(() => notify(null), notify);
      this.ariaDisabled = null;
    },
  }, label);
}

/** Asks whether to go on, unless there is nothing to lose. */
export const accepted = (losses) => !losses.length || confirm(`${losses.join('\n\n')}\n\nGo on?`);

/** For what cannot be undone. */
export const confirming = (label, question, action) => button(label, () => confirm(question) && action(), 'danger');
