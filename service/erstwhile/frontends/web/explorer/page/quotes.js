// Quoted lines, each with a link to its place in the note.

import { linkTo, place } from "./address.js";
import { h } from "./dom.js";
import { tag } from "./parts.js";
import { counted, day, when } from "./words.js";

const SAYS = { ended: "says it ended", denied: "denies it" };

export function noteLink({ path, lines, removed_at }) {
  // A line that an edit took out is in the note as it stood just before.
  const known_at = removed_at ? new Date(Date.parse(removed_at) - 1).toISOString() : place().known_at;
  const href = linkTo("note", { path, line: lines?.[0], last: lines?.[1] > lines?.[0] && lines[1], known_at });
  return h("a.path", { href, title: "Open the note" }, h("bdi", path), lines && `:${lines[0]}`);
}

// A line from deep in an outline is quoted without the indent that all of its lines share.
export function unindented(text) {
  const indent = text.match(/^[ \t]*/)[0];
  return text.split("\n").map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("\n");
}

export const quote = (source) =>
  h("figure.quote", { class: source.removed_at && "removed" },
    h("blockquote", { dir: "auto" }, unindented(source.quote)),
    h("figcaption", noteLink(source),
      source.dated && h("span", when(source.dated)),
      source.author && h("span", `by ${source.author}`),
      SAYS[source.says] && tag(SAYS[source.says]),
      source.extractor === "decisions" && tag("decision"),
      source.removed_at && tag(`removed ${day(source.removed_at)}`)));

export function quotes({ sources, source_count }, most = sources.length) {
  const rest = source_count - Math.min(most, sources.length);
  return [sources.slice(0, most).map(quote), rest > 0 && h("p.muted.fine", `and ${counted(rest, "more line")}`)];
}
