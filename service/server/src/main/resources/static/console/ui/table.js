import { h } from './dom.js';

// Longer texts may wrap anywhere, so that none pushes a column out of view.
const UNBROKEN = 20;

/**
 * A column is [heading, item => content, {kind, sort}], or false to leave it out. Its kind is "number", "whole"
 * (never wrapped), "prose" or "brief" (cut after a few lines until it is clicked). Its sort is what a first click asks of the order,
 * which is {by, change(sort)}.
 */
export function table(items, columnList, order) {
  const shown = columnList.filter(Boolean);
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, shown.map(([title, , options = {}]) => header(title, options, order)))),
    h('tbody', {}, items.map((item) => h('tr', {}, shown.map(([, content, options = {}]) => cell(content(item), options.kind)))))));
}

function header(title, { kind, sort }, order) {
  const tag = kind === 'number' ? 'th.number' : 'th';
  if (!sort || !order) return h(tag, {}, title);
  const reversed = sort.startsWith('-') ? sort.slice(1) : `-${sort}`;
  const direction = order.by.startsWith('-') ? 'descending' : 'ascending';
  return h(tag, { ariaSort: [sort, reversed].includes(order.by) ? direction : null },
    h('button.sort', { type: 'button', name: sort, onclick: () => order.change(order.by === sort ? reversed : sort) }, title));
}

function cell(content, kind) {
  const shown = content ?? '–';
  const element = h(kind ? `td.${kind}` : 'td', {}, kind === 'brief' ? h('div', { title: content ?? '', tabIndex: -1 }, shown) : shown);
  if (kind !== 'number' && kind !== 'whole' && element.textContent.length > UNBROKEN) {
    element.classList.add('long');
    preferBreaksBetweenParts(element);
  }
  return element;
}

function preferBreaksBetweenParts(node) {
  if (node instanceof Text) node.replaceWith(...node.data.split(/(?<=\w[./])(?=[a-z])/i).flatMap((part) => [part, h('wbr')]));
  else [...node.childNodes].forEach(preferBreaksBetweenParts);
}
