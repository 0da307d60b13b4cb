import { h } from './dom.js';
import { count } from './format.js';
import { plainly } from './wording.js';

// Longer texts may wrap anywhere, so that none pushes a column out of view.
const UNBROKEN = 20;
// A brief text of up to this length always shows whole.
const SHORTENED = 50;

/**
 * A column is [heading, item => content, {kind, sort}], or false to leave it out. Its kind is "number", "whole"
 * (never wrapped), "prose" or "brief" (cut after a few lines until it is clicked). Its sort is what a first click asks of the order,
 * which is {by, change(sort)}. divider(item, above) may give a text to stand between two rows.
 */
export function table(items, columnList, order, divider = () => null) {
  const shown = columnList.filter(Boolean);
  const line = (text) => text && h('tr', {}, h('td.divider', { colSpan: shown.length }, text));
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, shown.map(([title, , options = {}]) => header(title, options, order)))),
    h('tbody', {}, items.map((item, index) => [
      line(index > 0 && divider(item, items[index - 1])),
      h('tr', {}, shown.map(([title, content, options = {}]) => cell(title, content(item), options.kind))),
    ]))));
}

/** The column of a field that holds a number. In a list that has an order, the route must sort by that field. */
export const figure = (title, field, format = count) => [title, (item) => format(item[field]), { kind: 'number', sort: `-${field}` }];

/** The column of what the service says of a row. */
export const said = (title, field, kind = 'brief') => [title, (item) => plainly(item[field]), { kind }];

function header(title, { kind, sort }, order) {
  const tag = kind === 'number' ? 'th.number' : 'th';
  if (!sort || !order) return h(tag, {}, title);
  const reversed = sort.startsWith('-') ? sort.slice(1) : `-${sort}`;
  const direction = order.by.startsWith('-') ? 'descending' : 'ascending';
  return h(tag, { ariaSort: [sort, reversed].includes(order.by) ? direction : null },
    h('button.sort', { type: 'button', name: sort, onclick: () => order.change(order.by === sort ? reversed : sort) }, title));
}

function cell(title, content, kind) {
  const shown = content ?? '–';
  const shortened = kind === 'brief' && shown.length > SHORTENED;
  const element = h(kind ? `td.${kind}` : 'td', {}, shortened ? h('div', { title: shown, tabIndex: 0 }, shown) : shown);
  element.dataset.title = title;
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
