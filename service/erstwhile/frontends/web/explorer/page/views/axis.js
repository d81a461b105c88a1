// Places times along a chart, in per cent of its width, and chooses the marks of its axis.

import { DAY, isoDay, when } from "../words.js";

const MONTH = 30.44 * DAY;
const MOST_MARKS = 7;

export function axisOf(times) {
  const first = times.reduce((a, b) => Math.min(a, b)), last = times.reduce((a, b) => Math.max(a, b));
  const length = Math.max(last - first, 28 * DAY);
  const from = last - 1.1 * length, to = last + 0.08 * length;
  const at = (time) => Math.min(100, Math.max(0, (100 * (time - from)) / (to - from)));
  return { at, marks: marks(from, to).map((mark) => ({ ...mark, at: at(mark.time) })).filter(({ at }) => at > 1 && at < 92) };
}

function marks(from, to) {
  const found = [], room = (to - from) / MOST_MARKS;
  if (room < 14 * DAY) {
    const step = (room < 7 * DAY ? 7 : 14) * DAY;
    for (let time = Math.ceil(from / step) * step; time < to; time += step) found.push({ time, label: when(isoDay(time)).slice(0, -5) });
    return found;
  }
  const step = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000].find((months) => months * MONTH >= room) ?? 24000;
  for (let month = Math.floor((new Date(from).getUTCFullYear() * 12) / step) * step; ; month += step) {
    const year = Math.floor(month / 12), time = new Date(0).setUTCFullYear(year, month - 12 * year, 1);
    if (time >= to) return found;
    found.push({ time, label: step < 12 ? when(isoDay(time).slice(0, 7)) : String(year) });
  }
}
