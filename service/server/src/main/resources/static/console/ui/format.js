// Figures for people. A missing one stays missing.

import { h } from './dom.js';

const orNull = (format) => (value) => (value == null ? null : format(value));
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat('en');
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60]];

export const count = orNull((value) => value.toLocaleString('en'));
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = orNull((share) => `${Math.round(share * 100)}%`);
export const compact = orNull((value) => short.format(value));

export const bytes = orNull((value) => {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${Number((value / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
});

export const duration = orNull((millis) => {
  if (millis < 1000) return `${millis} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  return millis < 7_200_000 ? `${Math.round(millis / 60_000)} min` : `${(millis / 3_600_000).toFixed(1)} h`;
});

export const took = ({ startedAt, finishedAt }) =>
  (startedAt && finishedAt ? duration(new Date(finishedAt) - new Date(startedAt)) : null);

const utc = (time) => new Date(time).toISOString().replace('T', ' ').replace('Z', '');

/** To the millisecond, for a column whose heading says UTC. */
export const exact = orNull((time) => h('time', { dateTime: time }, utc(time)));
export const when = orNull((time) => h('time.relative', { dateTime: time, title: `${utc(time)} UTC` }, ago(time)));

function ago(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (unit) return relative.format(Math.round(seconds / length), unit);
  return seconds > 2 ? 'within a minute' : 'just now';
}

setInterval(() => {
  for (const time of document.querySelectorAll('time.relative')) time.textContent = ago(time.dateTime);
}, 15_000);
