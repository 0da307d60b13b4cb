import { signIn } from '../api.js';
import { h, heading, stack } from '../dom.js';
import { fields, form, input } from '../form.js';

export function signInPage(onSignedIn) {
  return h('section.card.narrow', {}, stack(
    heading('Sign in', 'With any token of the API. It is kept in this tab only.'),
    form('Sign in', ({ token }) => signIn(token).then(onSignedIn),
      fields(input('Token', 'token', 'A new service writes its first one to ~/.tarn/admin-token.', { type: 'password', required: true, autofocus: true })))));
}
