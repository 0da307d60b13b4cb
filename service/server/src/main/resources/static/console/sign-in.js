import { signIn, signOut } from './api.js';
import { button, h, heading, muted, note, row, stack } from './ui/dom.js';
import { grid, text } from './ui/fields.js';
import { form, wrong } from './ui/form.js';

const reason = (refusal) => refusal.message.replace(/^Cannot .*?: /, '');

function tokenForm(onSignedIn, hint) {
  const given = {};
  const send = async () => {
    // A header cannot carry other characters.
    if (!/^[!-~]+$/.test(given.token)) throw wrong('token', 'has a space or a character that no token has');
    await signIn(given.token).catch((error) => {
      throw error.status === 401 ? wrong('token', reason(error).replace(/^the token /, '')) : error;
    });
    onSignedIn();
  };
  return form('Sign in', given, send, grid(text(given, 'token', 'Token', { hint, type: 'password', required: true, autofocus: true })));
}

export const signInPage = (onSignedIn) => h('section.card.narrow', {}, stack(
  heading('Sign in', 'With a token of the API, or of your OIDC issuer. It is kept in this tab only.'),
  tokenForm(onSignedIn, 'A new service writes its first one to ~/.tarn/admin-token.')));

/** Asks for a new token above the page, so that a form keeps what was typed. */
export function askAgain(refusal, onSignedIn) {
  if (document.querySelector('dialog')) return;
  const closing = (next) => () => {
    dialog.remove();
    next();
  };
  const dialog = h('dialog.card.narrow', { ariaLabel: 'Sign in again', onclose: () => dialog.showModal() }, stack(
    h('h1', {}, 'Sign in again'),
    note('warn', `You were signed out: ${reason(refusal)}.`),
    muted('The page stays as it is, with what you typed.'),
    tokenForm(closing(onSignedIn)),
    row(button('Leave the page', closing(signOut), 'plain'))));
  document.body.append(dialog);
  dialog.showModal();
}
