// Who is signed in, and what to offer them. The service decides; this only spares them a refusal.

import { get } from './api.js';

export let me = null;

export async function identify() {
  me = await get('me');
}

const READ_ONLY = 'read-only:';

const held = () => me.scopes.map((scope) => (scope.startsWith(READ_ONLY) ? scope.slice(READ_ONLY.length) : scope));
const changeable = () => me.scopes.filter((scope) => !scope.startsWith(READ_ONLY));
const unlimited = () => me.scopes.length === 0 || me.scopes.includes('*');
const reachesAll = () => unlimited() || held().includes('*');
const isFolder = (scope) => scope.includes('/');
const isStore = (scope) => scope.startsWith('store:');
const isEngine = (scope) => scope.startsWith('engine:');
const isTables = (scope) => scope !== '*' && !isFolder(scope) && !isStore(scope) && !isEngine(scope);

/** With no table given, whether there is any that the scopes allow to change. */
const mayChange = (table) => unlimited()
  || changeable().filter(isTables).some((scope) => !table || `${table.catalog}.${table.schema}.`.startsWith(`${scope}.`));

export const storeScopes = () => me.scopes.filter(isStore).map((scope) => scope.slice('store:'.length));
export const folderScopes = () => held().filter(isFolder);

/** Each as {catalog, schema}, with no schema for a whole catalog. */
export const tableScopes = () => held().filter(isTables).map((scope) => {
  const [, catalog, schema] = scope.match(/^((?:`[^`]*`|[^.])+)(?:\.(.*))?$/s);
  return { catalog, schema };
});

export const may = {
  read: () => me.role !== null,
  operate: () => ['operator', 'admin'].includes(me.role),
  administer: () => me.role === 'admin',
  convert: () => may.operate() && (reachesAll() || tableScopes().length > 0),
  drop: () => may.administer() && may.convert(),
  keepUp: (table) => may.operate() && mayChange(table),
  erase: (table) => may.administer() && mayChange(table),
  nameFolders: () => reachesAll() || folderScopes().length > 0,
  declareStores: () => may.operate() && may.nameFolders() && (reachesAll() || storeScopes().length > 0),
  schedule: () => may.convert() || (may.operate() && storeScopes().length > 0),
  checkEngines: () => may.operate() && unlimited(),
  readWebhookSecret: () => may.administer() && me.scopes.length === 0,
};
