// Saving the edit of a schedule or a store, which replaces all of it.

import { get, put } from '../api.js';

const named = (scopes) => scopes.join(', ') || 'everything';

/** Returns what an edit form fills in, and the function that saves it. */
export async function openForEdit(route) {
  const opened = await get(route);
  const edited = structuredClone(opened);
  const save = async () => {
    const now = await get(route);
    if (now.updatedAt !== opened.updatedAt) {
      throw new Error(`${now.updatedBy} has changed it since this form was opened. Reload the page, and make your change again.`);
    }
    const saved = await put(route, edited);
    const untouched = named(edited.scopes ?? opened.scopes) === named(opened.scopes);
    if (untouched && named(saved.scopes) !== named(opened.scopes)) {
      alert(`Saved. Its scopes were ${named(opened.scopes)}, and are now yours: ${named(saved.scopes)}. `
        + 'Scopes stay only if you hold them all and they cover what it now does.');
    }
  };
  return [edited, save];
}
