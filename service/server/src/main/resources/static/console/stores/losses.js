// What a change of a store destroys. It is said before the change is made, by a form or by a set-up.

const PLACE = ['baseLocation', 'dbName'];

export const forgetting = (name) => `The store ${name} is forgotten. Its tables in the lake stay: declare it again, and a refresh brings it back. `
  + 'Its schedules fail until then.';

/** Each difference is {field, from, to}. */
export function storeLosses(name, differences) {
  const move = differences.find(({ field, from }) => PLACE.includes(field) && from != null);
  const retention = differences.find(({ field }) => field === 'retention')?.to;
  return [
    move && `The store ${name} leaves ${move.from}. Its list of tables, its charts and its audit are emptied at once. `
      + 'Its files are not moved: the next refresh reads what lies at the new place, or starts anew with what the source logs still hold. '
      + 'If the store has a retention, that applies there too.',
    retention && !/^none$/i.test(retention) && `Each refresh of ${name} will remove the history that is older than ${retention}, for good.`,
  ].filter(Boolean);
}

/** Of a store as a form has it, from one as the service gave it. */
export function differences(before, edited) {
  const after = { ...edited, baseLocation: edited.baseLocation.replace(/\/+$/, ''), dbName: edited.dbName ?? edited.name.replaceAll('-', '_') };
  return [...PLACE, 'retention'].map((field) => ({ field, from: before[field], to: after[field] })).filter(({ from, to }) => (from ?? null) !== (to ?? null));
}
