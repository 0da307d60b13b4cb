// The form that declares a store, or changes it.

import { go, path } from '../address.js';
import { put } from '../api.js';
import { folderScopes, may, storeScopes } from '../caller.js';
import { engineField, engineOptions } from '../jobs/options.js';
import { accepted, card, heading, row } from '../ui/dom.js';
import { openForEdit } from '../ui/edit.js';
import { choice, grid, lines, more, rows, settings, text, tick } from '../ui/fields.js';
import { form, wrong } from '../ui/form.js';
import { differences, storeLosses } from './losses.js';

const WILDCARDS = [[0, 'Its folder’s tables'], [-1, 'Only the table'], [1, 'Also the tables of sibling folders']];

const confirmed = (before, store) => accepted(storeLosses(store.name, differences(before, store)));

export async function newStorePage() {
  const store = {};
  const send = async () => {
    // The name is a part of the route, so the service would not refuse every wrong one as a field.
    if (!/^[a-z\d][\w-]{0,62}$/i.test(store.name)) {
      throw wrong('name', 'must be at most 63 letters, digits, dashes and underscores, starting with a letter or digit');
    }
    if (!confirmed({}, store)) return;
    await put(path`oms/stores/${store.name}`, store, { 'If-None-Match': '*' }).catch((problem) => {
      throw problem.code === 'PRECONDITION_FAILED' ? wrong('name', 'is taken. To change that store, open it and choose Edit') : problem;
    });
    go(path`stores/${store.name}`);
  };
  const name = storeScopes().length
    ? choice(store, 'name', 'Name', storeScopes().map((scope) => [scope, scope]), { hint: 'Your scopes allow these.' })
    : text(store, 'name', 'Name', { required: true, placeholder: 'main' });
  const fields = storeFields(store, name, await engineOptions());
  return [heading('New store', 'Declaring it touches no storage. Its first refresh does.'), card(null, form('Declare', store, send, fields))];
}

export async function editStorePage(name) {
  const [store, save] = await openForEdit(path`oms/stores/${name}`);
  const before = { ...store };
  const send = async () => confirmed(before, store) && save().then(() => go(path`stores/${name}`));
  const fields = storeFields(store, null, await engineOptions());
  return [heading(`Edit ${name}`, 'The next refresh goes by these settings. Another base location or folder makes it a new store.'), card(null, form('Save', store, send, fields))];
}

function storeFields(store, name, engines) {
  return [
    grid(
      name,
      text(store, 'baseLocation', 'Base location', {
        required: true,
        placeholder: 's3a://ops/oms',
        suggest: folderScopes(),
        scope: () => store.baseLocation.replace(/\/+$/, ''),
        hint: 'The store gets a folder of its own in this one.',
      }),
      engineField(store, engines),
      text(store, 'freshness', 'Freshness', { hint: 'Stale with no good refresh for this long, such as 2h. Default: twice its schedule’s interval.' }),
      (may.administer() || store.retention) && text(store, 'retention', 'Retention', {
        hint: `How long history is kept, such as 90d. Empty is for ever.${may.administer() ? '' : ' Only an admin may shorten it.'}`,
      })),
    rows(store, 'sources', 'Sources', 'source', (source) => [
      grid(
        text(source, 'path', 'Source', {
          required: true,
          placeholder: 's3a://lake/sales.db/**',
          scope: () => (source.path.includes('/') ? source.path.replace(/\/\**$/, '') : `spark_catalog.${source.path.split('.')[0]}`),
          hint: 'A database, database.table, a table’s folder, or folder/** for every table below.',
        }),
        choice(source, 'wildCardLevel', 'One stream watches', WILDCARDS, { hint: 'Every table that is watched is ingested.' })),
      row(tick(source, 'skipProcessing', 'Keep these tables out of the store')),
    ]),
    more('Store options', grid(
      text(store, 'dbName', 'Folder and database name', { hint: 'Default: the store’s name.' }),
      choice(store, 'snapshots', 'Files of each version', [['table', 'Stored in a table'], ['view', 'A metastore view'], ['none', 'Not listed']]),
      settings(store, 'silence', 'Silence limits', { hint: 'How long a table may go unwritten: lines such as sales.orders=36h or countries=never.' }),
      lines(store, 'scopes', 'Scopes', { hint: 'It follows no table outside these. One per line; * is everything. Default: yours for a new store; else as before.' }))),
  ];
}
