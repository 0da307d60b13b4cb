import { path } from '../address.js';
import { get } from '../api.js';
import { may } from '../caller.js';
import { startJob } from '../jobs/names.js';
import { button, card, heading } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { table } from '../ui/table.js';

export async function enginesPage() {
  const { items } = await get('engines');
  return [
    heading('Engines', 'The Spark targets that run jobs. They are defined in the service’s settings.'),
    card(null, table(items, [
      ['Engine', (engine) => engine.name],
      ['Jobs at a time', (engine) => count(engine.maxRunning), { kind: 'number' }],
      ['Kept warm', (engine) => engine.keepWarm],
      ['Allowed roots', (engine) => engine.allowedRoots.join(', ') || 'none', { kind: 'prose' }],
      ['Allowed Spark settings', (engine) => engine.allowedConf.join(', ') || 'none', { kind: 'prose' }],
      may.checkEngines() && ['', ({ name }) => button('Check', () => startJob(path`engines/${name}/check`))],
    ])),
  ];
}
