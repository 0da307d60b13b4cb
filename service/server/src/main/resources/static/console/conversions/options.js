// The choices of a pair's options, as [value, text].

export const METHODS = [
  ['MIRROR', 'Mirror: keep a copy of every file'],
  ['REGISTER', 'Register: share the source’s files'],
  ['CDC', 'CDC (deprecated): merge by key'],
];

export const DELETES = [
  ['REWRITE', 'Rewrite: for any reader'],
  ['POSITIONS', 'Positions: for readers of format 2'],
  ['VECTORS', 'Vectors: for readers of format 3'],
];
