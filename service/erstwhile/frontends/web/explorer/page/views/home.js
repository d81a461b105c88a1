// Names to start from, recent changes, open contradictions and the state of things.

import { linkTo } from "../address.js";
import { gatherDisputes, KINDS, verdict } from "../disputes.js";
import { fill, h } from "../dom.js";
import { card, chips, empty, failure, showMore, statement, tag } from "../parts.js";
import { counted, day, spoken, stretch, when } from "../words.js";
import { status } from "./status.js";

export async function home({ here, shared, ask }) {
  const limit = Number(here.limit) || 8, open = h("div");
  const [names, changes, health] = await Promise.all([
    ask("busiest"),
    ask("changes", { limit: limit + 1 }),
    ask("health"),
    gatherDisputes(ask, { limit: 4 }, (found) => fill(open, disputes(found, shared)), (error) => fill(open, failure(error))),
  ]);
  const body = [
    h("div.heading", h("h1", { dir: "auto" }, shared.vault),
      h("p.muted", here.known_at ? `As the notes stood on ${when(here.known_at)}` : counted(health.notes, "note"))),
    names.length ? chips(names, "entity") : noFacts(here, health),
    h("div.columns",
      card("Recent changes",
        changes.length ? h("ul.rows", changes.slice(0, limit).map(change)) : empty("Nothing has been learned by this time."),
        changes.length > limit && showMore("Show more", "limit", limit * 3)),
      h("div.stack",
        card("Open contradictions", open,
          shared.pending > 0 && h("p", h("a", { href: linkTo("contradictions") }, `${counted(shared.pending, "write")} to review`))),
        card("State", status(health, shared)))),
  ];
  return { title: "Home", body };
}

function noFacts(here, health) {
  if (here.known_at && health.notes) return empty("The notes stated no fact then.", h("p", "Move “as the notes stood on” forward."));
  return empty(health.notes ? "No note states a fact yet." : "There are no notes to show yet.",
    h("p", "Put a line such as ", h("code", "owner:: [[Ana Ruiz]]"), " into a markdown file of this folder, and it appears here."));
}

const change = ({ kind, fact, recorded_at }) =>
  h("li.change", tag(fact.retracted_at ? "taken back" : kind, kind),
    h("div", statement(fact),
      h("p.muted.fine", [stretch(fact), fact.state === "current" ? "" : fact.state === "future" ? "not yet true" : "no longer true"].filter(Boolean).join(" · "))),
    h("time.muted.fine", { title: "When the notes said so" }, day(recorded_at)));

function disputes({ items, total, isWhole }, shared) {
  if (!total) return isWhole ? empty(`${verdict(shared)}.`) : h("p.muted", "Looking…");
  return [
    h("ul.rows", items.map(({ subject, predicate, kind, sides }) =>
      h("li", h("a.statement", { href: linkTo("contradictions", { about: subject }) }, h("bdi", subject), " ", h("span.muted", spoken(predicate))),
        h("p.fine", sides.slice(0, 3).map((side, number) => [number > 0 && h("span.versus", " ≠ "), h("bdi", side.says)])),
        h("p.muted.fine", KINDS[kind])))),
    h("a.button", { href: linkTo("contradictions") }, isWhole ? `Review ${total > 1 ? `all ${total.toLocaleString("en")}` : "it"}` : `${total} so far…`),
  ];
}
