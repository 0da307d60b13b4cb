import { Problem } from '../api.js';
import { fill, h, note, notify, row, stack } from './dom.js';
import { evidentFaults, explain } from './faults.js';
import { readInto } from './fields.js';

/** The problem of one field, for a form's send() to throw. */
export const wrong = (field, message) => new Problem({ errors: [{ field, message }] });

/** Has its fields write the request, calls send(), and shows a refusal at the fields that it is about. */
export function form(action, request, send, ...children) {
  const refusal = stack();
  const submit = h('button.primary', {}, action);
  const element = h('form.stack', {
    noValidate: true,
    oninput: () => readInto(element),
    onchange: () => readInto(element),
    async onsubmit(event) {
      event.preventDefault();
      readInto(element);
      show(null);
      const errors = evidentFaults(element, request);
      submit.disabled = true;
      await (errors.length ? Promise.reject(new Problem({ errors })) : send()).catch((problem) => (element.isConnected ? show : notify)(problem));
      submit.disabled = false;
    },
  }, children, refusal, row(submit));

  function show(problem) {
    const rest = explain(element, request, problem);
    fill(refusal, rest && note('bad', rest));
    element.querySelector('[aria-invalid]')?.focus();
  }
  readInto(element);
  return element;
}
