// The names of Iceberg tables, as pages show them and as requests take them.

import { tableScopes } from '../caller.js';
import { text } from '../ui/fields.js';

/** The result of a whole schema has no table. */
export const tableName = ({ catalog, schema, table }) => `${catalog}.${schema}.${table ?? '*'}`;
export const source = (pair) => tableName({ ...pair, table: pair.morTable });
export const target = (pair) => `${pair.cowCatalog}.${pair.cowSchema}.${pair.cowTable}`;

/** Its schema is left out if it is the source's. A result of an earlier release has no cowCatalog. */
export function shortTarget({ catalog, schema, cowCatalog, cowSchema, cowTable }) {
  const beside = (cowCatalog ?? catalog) === catalog && cowSchema === schema;
  return !cowTable || beside ? cowTable : target({ cowCatalog: cowCatalog ?? catalog, cowSchema, cowTable });
}

/** A catalog or a table from an answer, for a request. A schema comes quoted already. */
export const quoted = (name) => (/[.,`]|^\s|\s$/.test(name) ? `\`${name.replaceAll('`', '``')}\`` : name);

/** How a request names a pair. */
export const tablesOf = (pair) => ({
  engine: pair.engine,
  catalog: quoted(pair.catalog),
  schema: pair.schema,
  morTable: quoted(pair.morTable),
  cowCatalog: pair.cowCatalog === pair.catalog ? undefined : quoted(pair.cowCatalog),
  cowSchema: pair.cowSchema === pair.schema ? undefined : pair.cowSchema,
  cowTable: quoted(pair.cowTable),
});

/** The request that syncs a pair with its own options. */
export function syncOf(pair) {
  const { engine, ...entry } = tablesOf(pair);
  return { engine, syncs: [entry] };
}

/** They suggest what the caller's scopes cover, and start with it if that is one place. */
export function schemaFields(model) {
  const scopes = tableScopes();
  if (scopes.length === 1 && !model.catalog) Object.assign(model, scopes[0]);
  return [
    text(model, 'catalog', 'Catalog', { required: true, placeholder: 'lake', suggest: scopes.map(({ catalog }) => catalog) }),
    text(model, 'schema', 'Schema', {
      required: true, placeholder: 'sales', suggest: scopes.map(({ schema }) => schema), scope: () => `${model.catalog}.${model.schema}`,
    }),
  ];
}
