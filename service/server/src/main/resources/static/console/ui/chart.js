import uPlot from '../../webjars/uplot/dist/uPlot.esm.js';
import { card, h } from './dom.js';

const HEIGHT = 200;
const DAY = 86400;

// For ticks this far apart: the label, and what it adds where the year, the month or the day changes.
const TICKS = [
  [365 * DAY, '{YYYY}', null, null, null],
  [28 * DAY, '{MMM}', '\n{YYYY}', null, null],
  [DAY, '{MMM} {D}', '\n{YYYY}', null, null],
  [60, '{HH}:{mm}', '\n{MMM} {D}', null, '\n{MMM} {D}'],
  [0.001, '{HH}:{mm}:{ss}', '\n{MMM} {D}', null, '\n{MMM} {D}'],
].map((formats) => [...formats, null, null, null, 1]);
const WHOLE_STEPS = Array.from({ length: 17 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const PATHS = { bars: uPlot.paths.bars({ size: [0.7, 28] }), steps: uPlot.paths.stepped({ align: 1, extend: true }), points: uPlot.paths.linear() };
const FILLS = { bars: 'cc', steps: '66', points: '14' };
const color = (name, alpha = '') => () => getComputedStyle(document.documentElement).getPropertyValue(name).trim() + alpha;
const utc = (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC');

/** A time at which no series has a value stays empty. */
const stacked = (series) => series.map((_, top) => series[0].values.map((__, at) =>
  (series.some(({ values }) => values[at] != null) ? series.slice(0, top + 1).reduce((sum, { values }) => sum + values[at], 0) : null)));

/**
 * A card with series over time, whose shape is "bars" for amounts per period, "steps" for levels or "points" for events.
 * Each series is {label, values}, with a value for each of the times, in seconds. Several are stacked, so the top is their sum.
 * The legend gives the values under the pointer, or else the last.
 */
export function chart(title, times, series, { format, shape }) {
  const element = h('div.chart', { role: 'img', ariaLabel: title });
  const axis = { stroke: color('--muted'), font: '11px system-ui', ticks: { show: false }, grid: { stroke: color('--line'), width: 1 } };
  const margin = times.length > 1 ? (times.at(-1) - times[0]) / (times.length - 1) / 2 : 60;
  const last = times.length - 1;
  const clock = uPlot.fmtDate(`{YYYY}-{MM}-{DD} {HH}:{mm}${shape === 'points' ? ':{ss}' : ''}`);
  const plot = new uPlot({
    width: 400,
    height: HEIGHT,
    tzDate: utc,
    cursor: { drag: { x: false }, y: false },
    scales: {
      x: { range: [times[0] - margin, times.at(-1) + margin] },
      y: { range: (_, __, most) => [0, Math.max(1, most) * 1.1] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 40, space: 70, values: TICKS },
      { ...axis, size: 58, incrs: WHOLE_STEPS, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      { label: 'UTC', value: (_, time) => clock(utc(time ?? times[last])) },
      ...series.map(({ label, values }, index) => ({
        label,
        stroke: color(`--series-${index}`),
        fill: color(`--series-${index}`, FILLS[shape]),
        width: shape === 'bars' ? 0 : 1.5,
        paths: PATHS[shape],
        points: { show: shape === 'points' },
        value: (_, __, ___, at) => format(values[at ?? last]) ?? '–',
      })),
    ],
    // Each fill ends at the series below it, so that no two colours mix.
    bands: series.slice(1).map((_, below) => ({ series: [below + 2, below + 1] })),
  }, [times, ...stacked(series)], element);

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
