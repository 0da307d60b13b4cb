// Building blocks. Strings only ever become text nodes, so no name can carry markup.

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
export const row = (...children) => h('div.row', {}, children);
export const stack = (...children) => h('div.stack', {}, children);
export const columns = (...children) => h('div.columns', {}, children);
export const card = (title, ...children) => h('section.card', {}, title && h('h2', {}, title), children);
export const note = (tone, text) => h(`p.note.${tone}`, {}, text);
export const empty = (title, advice, next) => h('div.empty', {}, h('h2', {}, title), h('p', {}, advice), next);

export function heading(title, subtitle, ...actions) {
  document.title = `${title} · Tarn`;
  return h('div.row.spread', {}, h('div', {}, h('h1', {}, title), h('div.muted', {}, subtitle)), row(actions));
}

export function facts(entries, size = 'small') {
  return h(`dl.facts.${size}`, {}, Object.entries(entries).map(([name, value]) =>
    h('div', {}, h('dt', {}, name), h('dd', {}, value ?? '–'))));
}

/** A column is [heading, item => content, kind], where kind is "number", "prose" or absent. */
export function table(items, columnList) {
  const cell = (tag, kind, content) => h(kind ? `${tag}.${kind}` : tag, {}, content);
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, columnList.map(([title, , kind]) => cell('th', kind, title)))),
    h('tbody', {}, items.map((item) =>
      h('tr', {}, columnList.map(([, content, kind]) => cell('td', kind, content(item) ?? '–')))))));
}

const TONES = {
  good: ['SUCCEEDED', 'SYNCED', 'UP_TO_DATE', 'OK', 'ACTIVE'],
  busy: ['STARTING', 'RUNNING', 'PLANNED'],
  warn: ['SMALL_FILES', 'HIDDEN_ROWS', 'REMOVED_FILES', 'SILENCE', 'LAG', 'PAUSED'],
  bad: ['FAILED'],
};

export const tone = (state) => Object.keys(TONES).find((name) => TONES[name].includes(state)) ?? 'idle';
export const words = (name) => name[0] + name.slice(1).toLowerCase().replaceAll('_', ' ');
export const badge = (state) => h(`span.badge.${tone(state)}`, {}, words(state));

/** Shows a failure above the page; with none, takes it away. */
export function notify(error) {
  Object.assign(document.getElementById('notice'), { hidden: !error, textContent: error?.message ?? '' });
}

export function button(label, action, style) {
  return h(style ? `button.${style}` : 'button', {
    type: 'button',
    async onclick() {
      this.disabled = true;
      await Promise.resolve().then(action).then(() => notify(null), notify);
      this.disabled = false;
    },
  }, label);
}
