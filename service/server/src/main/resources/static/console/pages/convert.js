import { get, post } from '../api.js';
import { card, heading, row } from '../dom.js';
import { choice, fields, form, input, tick } from '../form.js';

export async function engineChoice() {
  const names = (await get('engines')).items.map(({ name }) => name);
  return choice('Engine', 'engine', names.sort((a, b) => (b === 'local') - (a === 'local')).map((name) => [name, name]));
}

export const sourceFields = () => [
  input('Catalog', 'catalog', null, { required: true, placeholder: 'lake' }),
  input('Schema', 'schema', null, { required: true, placeholder: 'sales' }),
  input('Table', 'morTable', 'Leave it empty for every merge-on-read table of the schema.'),
];

export async function convertPage() {
  const submit = async ({ catalog, schema, morTable, cowCatalog, cowTable, primaryKey, ...options }) => {
    const job = await post('conversions', {
      syncs: [{ catalog, schema, morTable, cowCatalog, cowTable, primaryKey: primaryKey?.split(',') }],
      ...options,
    });
    location.hash = `#/jobs/${job.id}`;
  };
  return [
    heading('New conversion', 'Make or refresh a copy-on-write table beside a merge-on-read one.'),
    card(null, form('Convert', submit,
      fields(
        sourceFields(),
        input('CoW table', 'cowTable', 'Default: the table’s name with _cow.'),
        choice('Method', 'method', [['REGISTER', 'Register: share the clean files'], ['MIRROR', 'Mirror: keep a copy'], ['CDC', 'CDC: merge into a copy by key']],
          'A purge of a Register table by PyIceberg or Polaris destroys the source.'),
        input('CoW catalog', 'cowCatalog', 'Mirror only. Default: the source’s.'),
        input('Primary key', 'primaryKey', 'CDC only, with commas. Default: the identifier fields.'),
        await engineChoice()),
      row(tick('Dry run', 'dryRun'), tick('Verify rows before publishing', 'verify')))),
  ];
}
