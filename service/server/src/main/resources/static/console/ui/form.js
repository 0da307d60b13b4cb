import { Problem } from '../api.js';
import { fill, h, note, notify, row, stack } from './dom.js';
import { evidentFaults, explain } from './faults.js';
import { readInto } from './fields.js';

const DESTRUCTIVE = ['Drop', 'Erase'];

/** The problem of one field, for a form's send() to throw. */
export const wrong = (field, message) => new Problem({ errors: [{ field, message }] });

/**
 * Has its fields write the request, calls send(action), and shows a refusal at the fields that it is about.
 * Of a list of actions, the first is the one that Enter takes, and the last stands out.
 */
export function form(actions, request, send, ...children) {
  const refusal = stack();
  const style = (action) => (DESTRUCTIVE.includes(action) ? 'button.danger' : 'button.primary');
  const buttons = [actions].flat().map((action, index, all) => h(index === all.length - 1 ? style(action) : 'button', {}, action));
  const disable = (disabled) => buttons.forEach((button) => Object.assign(button, { disabled }));
  const element = h('form.stack', {
    noValidate: true,
    oninput: () => readInto(element),
    onchange: () => readInto(element),
    async onsubmit(event) {
      event.preventDefault();
      readInto(element);
      show(null);
      const errors = evidentFaults(element, request);
      disable(true);
      await (errors.length ? Promise.reject(new Problem({ errors })) : send(event.submitter.textContent))
        .catch((problem) => (element.isConnected ? show : notify)(problem));
      disable(false);
    },
  }, children, refusal, row(buttons));

  function show(problem) {
    const rest = explain(element, request, problem);
    fill(refusal, rest && note('bad', rest));
    element.querySelector('[aria-invalid]')?.focus();
  }
  readInto(element);
  return element;
}
