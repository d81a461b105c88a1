// Dates, counts and predicates as people read them. Days are in UTC, as in every query.

export const DAY = 86_400_000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
export const day = (time) => when(isoDay(time));
export const moment = (time) => `${day(time)}, ${new Date(time).toISOString().slice(11, 16)} UTC`;
export const spoken = (predicate) => predicate.replaceAll("_", " ");
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// ISO text at any precision. Anything else, such as a phrase in the address, stays as it is.
export function when(text) {
  const [, year, unit, number, date] = text.match(/^(\d{4})-([HQW]?)(\d\d?)(?:-(\d\d))?/) ?? [];
  if (!year || !(unit || MONTHS[number - 1])) return text;
  if (unit) return unit === "W" ? `week ${Number(number)} of ${year}` : `${unit}${number} ${year}`;
  return `${date ? `${Number(date)} ` : ""}${MONTHS[number - 1]} ${year}`;
}

export function stretch({ valid_from: from, valid_to: to }) {
  if (from && to) return `${when(from)} – ${when(to)}`;
  return from ? `from ${when(from)}` : to ? `until ${when(to)}` : "";
}

export function ago(time, now) {
  const minutes = Math.round((now - new Date(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.round(minutes / 60)} h ago` : day(time);
}
