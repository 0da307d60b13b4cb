import uPlot from '../webjars/uplot/dist/uPlot.esm.js';
import { card, h } from './dom.js';

const HEIGHT = 190;
const WHOLE_STEPS = Array.from({ length: 17 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const color = (name, alpha = '') => () => getComputedStyle(document.documentElement).getPropertyValue(name).trim() + alpha;
const utc = (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC');

/**
 * A card with series over time: bars for amounts per period, steps for levels.
 * Each series is {label, values}, with a value for each of the times, in seconds.
 */
export function chart(title, times, series, { format, bars = false }) {
  const element = h('div.chart', { role: 'img', ariaLabel: title });
  const axis = { stroke: color('--muted'), font: '11px system-ui', ticks: { show: false }, grid: { stroke: color('--line'), width: 1 } };
  const step = times.length > 1 ? times[1] - times[0] : 86400;
  const plot = new uPlot({
    width: 400,
    height: HEIGHT,
    tzDate: utc,
    cursor: { drag: { x: false }, y: false },
    scales: {
      x: { range: (_, first, last) => [first - step / 2, last + step / 2] },
      y: { range: (_, __, most) => [0, Math.max(1, most) * 1.1] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 28, space: 70, values: (_, ticks, __, ___, apart) => ticks.map((time) => label(time, apart)) },
      { ...axis, size: 58, incrs: WHOLE_STEPS, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      { label: 'UTC', value: (_, time) => (time == null ? '–' : label(time, step)) },
      ...series.map(({ label: name }, index) => ({
        label: name,
        stroke: color(`--series-${index % 5}`),
        fill: color(`--series-${index % 5}`, bars ? 'cc' : '14'),
        width: bars ? 0 : 2,
        paths: bars ? uPlot.paths.bars({ size: [0.7, 28] }) : uPlot.paths.stepped({ align: 1 }),
        points: { show: !bars && times.length === 1 },
        value: (_, value) => format(value) ?? '–',
      })),
    ],
  }, [times, ...series.map(({ values }) => values)], element);

  const dark = matchMedia('(prefers-color-scheme: dark)');
  dark.onchange = () => plot.redraw();
  let shown = false;
  const sizes = new ResizeObserver(() => {
    if (element.isConnected) {
      shown = true;
      requestAnimationFrame(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    } else if (shown) {
      sizes.disconnect();
      dark.onchange = null;
      plot.destroy();
    }
  });
  sizes.observe(element);
  return card(title, element);
}

function label(seconds, apart) {
  const parts = apart < 86400 ? { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } : { month: 'short', day: 'numeric' };
  return new Date(seconds * 1000).toLocaleString('en', { ...parts, timeZone: 'UTC' });
}
