import { signIn } from './api.js';
import { h, heading, stack } from './ui/dom.js';
import { grid, text } from './ui/fields.js';
import { form, wrong } from './ui/form.js';

export function signInPage(onSignedIn) {
  const given = {};
  const send = async () => {
    // A header cannot carry other characters.
    if (!/^[!-~]+$/.test(given.token)) throw wrong('token', 'has a space or a character that no token has');
    await signIn(given.token).catch((error) => {
      throw error.status === 401 ? wrong('token', 'is unknown, revoked or expired') : error;
    });
    onSignedIn();
  };
  return h('section.card.narrow', {}, stack(
    heading('Sign in', 'With any token of the API. It is kept in this tab only.'),
    form('Sign in', given, send, grid(text(given, 'token', 'Token', {
      hint: 'A new service writes its first one to ~/.tarn/admin-token.', type: 'password', required: true, autofocus: true,
    })))));
}
