import { get, post, remove } from '../api.js';
import { may, me } from '../caller.js';
import { badge, button, card, confirming, fill, h, heading, muted, note, stack, words } from '../ui/dom.js';
import { choice, grid, lines, text } from '../ui/fields.js';
import { form } from '../ui/form.js';
import { when } from '../ui/format.js';
import { live } from '../ui/live.js';
import { table } from '../ui/table.js';

const ROLES = [['viewer', 'Viewer: reads'], ['operator', 'Operator: also submits and schedules'], ['admin', 'Admin: also drops, erases, resets and manages tokens']];

export async function tokensPage() {
  const secret = stack();
  const reveal = (advice, value) => fill(secret, note('good', advice), h('pre.secret', {}, value)).scrollIntoView({ block: 'nearest' });
  const tokens = await live(() => get('tokens'), ({ items }) => (items.length
    ? table(items, [
      ['Name', (token) => token.name],
      ['Role', (token) => words(token.role.toUpperCase())],
      ['Scopes', (token) => token.scopes.join(', ') || 'everything'],
      ['Created', (token) => [when(token.createdAt), ` by ${token.createdBy}`]],
      ['Expires', ({ expiresAt }) => (expiresAt && new Date(expiresAt) < Date.now() ? badge('EXPIRED') : when(expiresAt) ?? 'never')],
      ['', ({ id, name }) => confirming('Revoke', `Revoke the token ${name}? Whatever uses it fails at once. Its schedules go on.`,
        () => remove(`tokens/${id}`).then(() => tokens.reload()))],
    ])
    : muted('No tokens yet. The service’s first admin token is a setting, and is not listed.')));

  const creation = stack();
  const startAnew = () => fill(creation, tokenForm(async ({ name, token }) => {
    reveal(`Copy the token ${name} now. It is not shown again.`, token);
    startAnew();
    await tokens.reload();
  }));
  return [
    heading('Tokens', 'Who may call the API, and with which role and scopes.', may.readWebhookSecret()
      && button('Show the webhook secret', async () => reveal('Tarn signs its calls to webhooks with this.', (await get('webhooks/secret')).secret))),
    secret,
    card('New token', startAnew()),
    card(null, tokens),
  ];
}

function tokenForm(created) {
  const token = { scopes: me.scopes };
  const limited = me.scopes.length > 0;
  return form('Create', token, () => post('tokens', token).then(created), grid(
    text(token, 'name', 'Name', { required: true, placeholder: 'sales-ci' }),
    choice(token, 'role', 'Role', ROLES),
    text(token, 'expiresIn', 'Expires after', { hint: 'Such as 90d. Default: never.' }),
    lines(token, 'scopes', 'Scopes', {
      required: true,
      hint: `One per line: a catalog, catalog.schema, store:name or a folder. ${limited ? 'They must lie within yours.' : '* is everything.'} `
        + 'With read-only: in front, a scope allows no upkeep, erasure or Register. Add engine:name to allow only the engines that you name.',
    })));
}
