// Puts the faults that the service finds at their fields, in the words of the form.

import { fill, words } from './dom.js';
import { boundIn } from './fields.js';
import { plainly } from './wording.js';

/** The refusals that are about one field, though they list none. */
const FIELD_OF = { NAME_TAKEN: 'name', LOCATION_TAKEN: 'baseLocation' };

/**
 * Shows the problem of a request that the fields below root wrote; with none, clears the last.
 * Returns what is left to say.
 */
export function explain(root, request, problem) {
  const fields = boundIn(root);
  fields.forEach((field) => mark(field, null));
  if (!problem) return null;
  const paths = pathsIn(request);
  const faults = faultsOf(problem, fields, paths);
  if (!faults.length) return plainly(problem.message);

  const reworded = rewording(fields);
  const shown = fields.filter(({ model, element }) => paths.has(model) && !element.closest('[hidden]'));
  const elsewhere = [];
  for (const fault of faults) {
    const part = ({ model, key }) => partOf(fault.field, paths.get(model) + key);
    // A list comes before the fields of its entries.
    const field = shown.findLast((candidate) => part(candidate) !== null);
    if (field) mark(field, `${field.label}${part(field)}: ${reworded(fault.message)}`);
    else elsewhere.push(fault);
  }
  return elsewhere.map(({ field, message }) => [spelledOut(field), reworded(message)].filter(Boolean).join(': ')).join('; ') || 'Correct the marked fields.';
}

function faultsOf({ code, message, errors = [] }, fields, paths) {
  if (code in FIELD_OF) return [{ field: FIELD_OF[code], message: message.replace(/^Cannot .*?: /, '') }];
  const [, missing, held] = (code === 'FORBIDDEN'
    && (message.match(/needs the scope (.*), and .* is limited to (.*)/) ?? message.match(/to change tables in (.*), which is read-only/))) || [];
  if (!missing) return errors;
  const fault = held ? `lies outside your scopes, which are ${held}` : 'is read-only for you';
  const lacks = (start) => missing.split(', ').some((scope) => [scope, scope.replace(/^file:/, '')].some((name) => `${name}/`.startsWith(`${start}/`)));
  return fields.filter(({ scope }) => scope && lacks(scope()))
    .map(({ model, key }) => ({ field: paths.get(model) + key, message: fault }));
}

/** The fields that are wrong whatever the service would say. */
export function evidentFaults(root, request) {
  const paths = pathsIn(request);
  return boundIn(root).filter(({ element }) => !element.closest('[hidden]')).flatMap(({ model, key, required, fault }) => {
    const message = required && !model[key]?.length ? 'is required' : fault?.();
    return message ? [{ field: paths.get(model) + key, message }] : [];
  });
}

function mark({ element }, message) {
  const place = element.querySelector(':scope > .fault');
  fill(place, message && [place.textContent && `${place.textContent}; `, message]);
  for (const control of element.querySelectorAll(':scope > [name]')) control.ariaInvalid = message ? 'true' : null;
  for (let folded = message && element.closest('details'); folded; folded = folded.parentElement.closest('details')) folded.open = true;
}

/** From each object of a request to how the API starts the names of its fields, such as "syncs[0].". */
function pathsIn(value, path = '', found = new Map()) {
  if (Array.isArray(value)) {
    value.forEach((item, index) => pathsIn(item, `${path}[${index}]`, found));
  } else if (value && typeof value === 'object') {
    const prefix = path && `${path}.`;
    found.set(value, prefix);
    Object.entries(value).forEach(([key, child]) => pathsIn(child, prefix + key, found));
  }
  return found;
}

/** Which entry of a field a fault's path names: '' for all of it, and null if it is about another field. */
function partOf(path, fieldPath) {
  if (path === fieldPath) return '';
  if (path.startsWith(`${fieldPath}.`)) return `, ${path.slice(fieldPath.length + 1)}`;
  return path.startsWith(`${fieldPath}[`) ? `, entry ${parseInt(path.slice(fieldPath.length + 1)) + 1}` : null;
}

const spelledOut = (path) => path
  .replace(/\[(\d+)]/g, (_, index) => ` ${Number(index) + 1}`)
  .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
  .replaceAll('.', ', ')
  .replace(/^./, (first) => first.toUpperCase());

/** Messages name other fields and their constants. What they quote of the user's text stays. */
function rewording(fields) {
  const known = new Map(fields.flatMap(({ key, label, element }) => [
    ...(/[A-Z]/.test(key) ? [[key, label]] : []),
    ...[...element.querySelectorAll('select option')].filter(({ value }) => /^[A-Z_]+$/.test(value)).map(({ value }) => [value, words(value)]),
  ]));
  return (message) => message.replace(/\B'.*'\B|{(\w+)}|[\w./:-]*\w/g,
    (word, slot) => (known.has(slot) ? `<${known.get(slot).toLowerCase()}>` : known.get(word) ?? plainly(word)));
}
