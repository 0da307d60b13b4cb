// Fields of forms and filters. Each is bound to one key of a model: an object of the request that it helps to write.

import { button, h, row, stack, words } from './dom.js';

const ROWS_AT_FIRST = 20;

/** The bindings below an element, each {element, model, key, label, required, read()}. */
export const boundIn = (root) => [...root.querySelectorAll('.bound')].map((element) => element.binding);

/** Writes every field to its model. One that does not apply leaves its key out. */
export function readInto(root) {
  const write = () => boundIn(root).forEach(({ element, model, key, read }) => {
    model[key] = element.closest('[hidden]') ? undefined : read();
  });
  write();
  for (const part of root.querySelectorAll('.only')) part.hidden = !part.applies();
  write();
}

const faultPlace = () => h('small.fault', { role: 'alert' });

function bind(element, binding) {
  element.classList.add('bound');
  return Object.assign(element, { binding: { element, ...binding } });
}

/** A value that the user has not touched stays exactly as it was. */
function field(model, key, label, control, { hint, required, scope, parse }) {
  const [before, shown] = [model[key], control.value];
  const read = () => (control.value === shown ? before : control.value.trim() ? parse(control.value.trim()) : undefined);
  const element = h('label.field', {}, h('span', {}, label), control, faultPlace(), hint && h('small', {}, hint));
  return bind(element, { model, key, label, required, scope, read });
}

let suggestionLists = 0;

/** Its scope() gives the start of the scope that its value needs. */
export function text(model, key, label, { hint, required, scope, suggest, parse = String, show = String, ...properties } = {}) {
  const input = h('input', { name: key, autocomplete: 'off', value: model[key] == null ? '' : show(model[key]), ariaRequired: required, ...properties });
  const element = field(model, key, label, input, { hint, required, scope, parse });
  if (suggest?.length) {
    const id = `suggestions-${++suggestionLists}`;
    input.setAttribute('list', id);
    element.append(h('datalist', { id }, [...new Set(suggest)].filter(Boolean).map((value) => h('option', { value }))));
  }
  return element;
}

export const search = (query, key = 'name', placeholder = 'A part of a name') => text(query, key, 'Search', { type: 'search', placeholder });

/** What is no number is sent as it is, for the service to refuse. */
export const number = (model, key, label, options) =>
  text(model, key, label, { ...options, parse: (typed) => (Number.isFinite(Number(typed)) ? Number(typed) : typed) });

const SIZE_UNITS = ['', 'k', 'M', 'G', 'T', 'P'];

/** A number of bytes, typed as 20GB or 1.5 TB. */
export const size = (model, key, label, options) => text(model, key, label, {
  ...options,
  parse(typed) {
    const [, amount, unit] = typed.match(/^(\d+(?:\.\d+)?) ?([kmgtp]?)b?$/i) ?? [];
    return amount ? Math.round(amount * 1000 ** SIZE_UNITS.findIndex((known) => known.toLowerCase() === unit.toLowerCase())) : typed;
  },
  show(bytes) {
    const power = SIZE_UNITS.findLastIndex((_, index) => bytes % 1000 ** index === 0);
    return `${bytes / 1000 ** power}${SIZE_UNITS[power]}B`;
  },
});

export const utcTime = (model, key, label) => text(model, key, `${label} (UTC)`, {
  type: 'datetime-local', step: 1, parse: (typed) => `${typed}Z`, show: (time) => time.replace(/Z$/, ''),
});

const entries = (typed, separator) => typed.split(separator).map((entry) => entry.trim()).filter(Boolean);

/** Separated by commas, unless one of them holds a comma. */
export const names = (model, key, label, { parse = (typed) => entries(typed, ','), ...options } = {}) =>
  (model[key]?.some((name) => name.includes(','))
    ? lines(model, key, label, { ...options, hint: 'One per line.' })
    : text(model, key, label, { ...options, parse, show: (list) => list.join(', ') }));

/** Takes the word default too. An empty name is sent, for the service to refuse. */
export const resettableNames = (model, key, label, options) => names(model, key, label, {
  ...options,
  parse: (typed) => (typed.toLowerCase() === 'default' ? typed : typed.split(',').map((name) => name.trim())),
});

export function area(model, key, label, { hint, required, parse = String, show = String, ...properties } = {}) {
  const control = h('textarea', { name: key, rows: 2, spellcheck: false, value: model[key] == null ? '' : show(model[key]), ...properties });
  return field(model, key, label, control, { hint, required, parse });
}

export const lines = (model, key, label, options) =>
  area(model, key, label, { ...options, parse: (typed) => entries(typed, '\n'), show: (list) => list.join('\n') });

/** A line of name=value for each entry of a map. */
export function settings(model, key, label, options) {
  const untouched = new Map(Object.entries(model[key] ?? {}).map((pair) => [pair.join('=').trim(), pair]));
  const entry = (line) => untouched.get(line) ?? line.split(/\s*=\s*(.*)/, 2);
  const element = area(model, key, label, {
    ...options,
    parse: (typed) => Object.fromEntries(entries(typed, '\n').map(entry)),
    show: (map) => Object.entries(map).map(([name, value]) => `${name}=${value}`).join('\n'),
  });
  element.binding.fault = () => {
    const [bare] = Object.entries(model[key] ?? {}).find(([, value]) => value === undefined) ?? [];
    return bare && `needs name=value on each line, but has '${bare}'`;
  };
  return element;
}

/** Options are [value, text] pairs, or constants of the API. The first stands for a missing value. */
export function choice(model, key, label, options, { hint } = {}) {
  const pairs = options.filter(Boolean).map((option) => (Array.isArray(option) ? option : [option, words(option)]));
  if (pairs[0]?.[0]) model[key] ??= pairs[0][0];
  const current = model[key] ?? '';
  if (!pairs.some(([value]) => value === current)) pairs.push([current, String(current)]);
  const select = h('select', { name: key }, pairs.map(([value, name]) => h('option', { value, selected: value === current }, name)));
  return field(model, key, label, select, { hint, parse: (picked) => pairs.find(([value]) => String(value) === picked)[0] });
}

export function tick(model, key, label) {
  const before = model[key];
  const box = h('input', { name: key, type: 'checkbox', checked: Boolean(before) });
  const element = h('label.tick', {}, box, label, faultPlace());
  return bind(element, { model, key, label, read: () => (box.checked === Boolean(before) ? before : box.checked) });
}

/** A list of objects, each with the fields that draw(item) gives. Items that are not shown are kept. */
export function rows(model, key, label, noun, draw) {
  const items = model[key] ?? [{}];
  const shown = stack();
  const changed = () => shown.dispatchEvent(new Event('input', { bubbles: true }));
  const show = (item) => {
    const element = h('div.entry.stack', {}, draw(item), button('Remove', () => {
      items.splice(items.indexOf(item), 1);
      element.remove();
      changed();
    }, 'plain'));
    shown.append(element);
  };
  const showRest = () => {
    items.slice(shown.children.length).forEach(show);
    rest.remove();
    changed();
  };
  const rest = button(`Show all ${items.length}`, showRest);
  items.slice(0, ROWS_AT_FIRST).forEach(show);
  const add = button(`Add a ${noun}`, () => {
    items.push({});
    showRest();
  });
  return bind(stack(shown, faultPlace(), row(items.length > ROWS_AT_FIRST && rest, add)), { model, key, label, read: () => items });
}

export const grid = (...children) => h('div.fields', {}, children);
export const only = (applies, ...children) => h('div.only', { applies }, children);
export const more = (title, ...children) => h('details', {}, h('summary', {}, title), stack(children));
