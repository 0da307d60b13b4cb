// The service's messages name the API's fields. People know them by the labels of the forms.

const LABELS = {
  morTable: 'Table',
  cowTable: 'CoW table',
  cowCatalog: 'CoW catalog',
  cowSchema: 'CoW schema',
  cowLocation: 'CoW folder',
  excludeColumns: 'Leave out columns',
  primaryKey: 'Primary key',
  retainCount: 'Most old snapshots',
  rewriteAbove: 'Rewrite above',
  mergeSmallFiles: 'Merge small files',
  compactSource: 'Compact the source',
  syncJson: 'Batch file',
  outputPath: 'Results folder',
  onlyLeftovers: 'Delete the leftovers',
  dryRun: 'Dry run',
  maxBytes: 'Write at most',
  expireAfter: 'Expire snapshots after',
  minInterval: 'Minimum interval',
  maxAttempts: 'Attempts',
  baseLocation: 'Base location',
  dbName: 'Folder and database name',
  startingStream: 'First stream',
  endingStream: 'Last stream',
  maxSnapshotRows: 'Most snapshot rows',
  skipProcessing: 'Keep these tables out of the store',
};

// A quoted text, a dotted name or a path is one word, and so stays as it is.
const WORD = /\B'.*'\B|"[^"]*"|`[^`]*`|[\w./:-]*\w/g;

/** A message of the service, in the words of the screen. */
export const plainly = (message) => message?.replace(WORD, (word) => (Object.hasOwn(LABELS, word) ? `“${LABELS[word]}”` : word));
