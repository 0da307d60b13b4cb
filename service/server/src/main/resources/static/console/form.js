import { fill, h, note, row, stack } from './dom.js';

export const input = (label, name, hint, properties) =>
  h('label', {}, label, h('input', { name, autocomplete: 'off', ...properties }), hint && h('small', {}, hint));

/** Options are [value, text] pairs. */
export const select = (name, options, properties) =>
  h('select', { name, ...properties }, options.map(([value, text]) => h('option', { value }, text)));

export const choice = (label, name, options, hint) => h('label', {}, label, select(name, options), hint && h('small', {}, hint));
export const tick = (label, name) => h('label.tick', {}, h('input', { name, type: 'checkbox', value: 'true' }), label);
export const fields = (...children) => h('div.fields', {}, children);

/** Hands submit() the fields that are filled in, and shows its refusal beside them. */
export function form(action, submit, ...children) {
  const refusal = stack();
  const send = h('button.primary', {}, action);
  return h('form.stack', {
    async onsubmit(event) {
      event.preventDefault();
      const values = [...new FormData(this)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
      send.disabled = true;
      fill(refusal);
      await submit(Object.fromEntries(values)).catch((error) => fill(refusal, note('bad', error.message)));
      send.disabled = false;
    },
  }, children, refusal, row(send));
}
