// A lane for each predicate and a bar for each fact. Every difference shows in shape and in words, not only in colour.

import { linkWith } from "../address.js";
import { h } from "../dom.js";
import { tag } from "../parts.js";
import { day, spoken, when } from "../words.js";
import { axisOf } from "./axis.js";

const FRAYED = 4; // per cent of the width, for an end of which nothing is known

const timesOf = ({ lanes, mention_days }) => [
  ...lanes.flatMap((lane) => lane.bars).flatMap(({ start, end }) => [start.earliest, start.latest, end.earliest, end.latest]),
  ...mention_days.map((text) => Date.parse(text)),
].filter((time) => time !== null);

export function spanOf(found) {
  const times = timesOf(found).sort((a, b) => a - b);
  return times.length ? [times[0], times.at(-1)] : undefined;
}

export function chart(found, chosen, now) {
  const axis = axisOf([...timesOf(found), now]), cursor = axis.at(found.as_of);
  const left = (at) => ({ style: { left: `${at}%` } });
  const lanes = (incoming) => found.lanes.filter((lane) => lane.incoming === incoming).map((lane) =>
    h("div.lane", { role: "group", "aria-label": spoken(lane.predicate), "data-predicate": lane.predicate },
      h("h3", incoming ? `… ${spoken(lane.predicate)}` : spoken(lane.predicate)),
      h("div", lane.bars.map((each) => bar(each, axis, chosen)), lane.left_out > 0 && h("p.muted.fine", `and ${lane.left_out} more`))));
  const [own, incoming] = [lanes(false), lanes(true)];
  return [
    h("div.chart", { onkeydown: stepThroughBars },
      h("div.grid", { "aria-hidden": "true" },
        axis.marks.map((mark) => h("div.mark", left(mark.at), h("span", mark.label))),
        h("div.cursor", { ...left(cursor), class: cursor > 50 && "late" }, h("span", day(found.as_of)))),
      own,
      incoming.length > 0 && h("h2.divide", h("span", "What points here")), incoming,
      found.mention_days.length > 0 && h("div.lane", { "aria-hidden": "true" }, h("h3", "mentions"),
        h("div.dots", [...new Set(found.mention_days.map((text) => Math.round(axis.at(Date.parse(text)) * 4) / 4))].map((at) => h("i", left(at)))))),
    legend(),
  ];
}

function bar({ id, label, qualifier, start, end, holds, disputed, superseded }, { at }, chosen) {
  let [a, b] = [start.earliest, start.latest].map((time) => (time === null ? null : at(time)));
  let [c, d] = [end.earliest, end.latest].map((time) => (time === null ? null : at(time)));
  if (start.kind === "unknown") [a, b] = [a === null ? 0 : Math.max(0, Math.min(a, b - FRAYED)), b ?? FRAYED];
  if (end.kind === "open") c = d = 100;
  if (end.kind === "unknown") [c, d] = [(c ??= b), Math.min(100, c + FRAYED)];
  if (b > c) b = c = Math.min(d, (b + c) / 2); // both ends lie within one period
  const piece = (kind, from, to) => h("i", { class: kind, style: { left: `${from}%`, width: `${to - from}%` } });
  const href = linkWith({ fact: id === chosen ? "" : id });
  return h("a.bar", { href, class: [holds && "holds", disputed && "disputed"], "data-key": id, "aria-current": id === chosen && "true" },
    h("span.caption", h("span.indent", { style: { flexBasis: `${a}%` } }),
      h("span.words", h("bdi.value", label), qualifier && h("span.muted", `(${qualifier})`), h("span.muted.fine", dates(start, end)),
        superseded && tag("superseded"), disputed && tag("≠ disputed", "warn"), holds && h("span.unseen", "holds on the chosen day"))),
    h("span.track",
      b > a && piece(start.kind, a, b),
      (c > b || d === a || start.kind === "exact") && piece(["body", end.kind === "open" && "open"], b, c),
      d > c && piece(end.kind, c, d),
      superseded && h("i.handover", { style: { left: `${d}%` } })));
}

function dates(start, end) {
  const from = start.kind !== "unknown" ? when(start.when) : start.when ? `by ${when(start.when)}` : "?";
  if (end.kind === "open") return start.kind !== "unknown" ? `from ${from}` : start.when ? `noted ${when(start.when)}` : "start unknown";
  return from === "?" && !end.when ? "in the past, dates unknown" : `${from} – ${end.when ? when(end.when) : "?"}`;
}

function stepThroughBars(event) {
  const bars = [...event.currentTarget.querySelectorAll(".bar")];
  const next = bars[bars.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function legend() {
  const key = (label, state, ...pieces) => h("li", { class: state }, h("span.track", pieces.map((kind) => h("i", { class: kind }))), label);
  return h("ul.legend.fine.muted", { "aria-label": "Legend" },
    key("holds on the chosen day", "holds", "body"), key("does not", "", "body"), key("still open", "holds", ["body", "open"]),
    key("some time in this period", "holds", "coarse"), key("unknown", "holds", "unknown"),
    key("superseded", "", "body", "handover"), key("disputed", ["holds", "disputed"], "body"));
}
