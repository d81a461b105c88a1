// The fact behind a bar: its quoted lines and its history.

import { linkTo } from "../address.js";
import { decider } from "../decide.js";
import { KINDS } from "../disputes.js";
import { h } from "../dom.js";
import { empty, nameLink, statement, tag } from "../parts.js";
import { quotes } from "../quotes.js";
import { day, spoken, stretch, when } from "../words.js";

const STATES = { current: "holds on the chosen day", ended: "does not hold then", future: "not yet true then" };

export function factPanel(context, blame, close) {
  return h("aside.card.panel", { "aria-label": "The chosen fact" },
    h("button.plain.close", { type: "button", "aria-label": "Close", "data-key": "close", onclick: close }, "×"),
    blame ? details(context, blame) : empty("The notes did not state this fact then.", h("p", "Move “as the notes stood on”, or choose another bar.")));
}

function details(context, { fact, replaced, replaced_by, contradictions }) {
  const { button, holder } = decider(context);
  const mayReject = !(context.shared.cannot_write || context.here.known_at || fact.retracted_at);
  return [
    h("h2.claim", nameLink(fact.subject), " ", h("span.muted", spoken(fact.predicate)), " ", nameLink(fact.object)),
    h("p.tags", h("span.muted", stretch(fact)), tag(fact.retracted_at ? "taken back" : STATES[fact.state]),
      fact.confidence < 1 && tag(`confidence ${fact.confidence.toFixed(2)}`)),
    contradictions.map(({ kind }) =>
      h("p.notice", h("a", { href: linkTo("contradictions", { about: fact.subject }) }, `≠ ${KINDS[kind]}`))),
    fact.doubt && h("p.notice", fact.doubt.passage
      ? `A later line may change this, and was not understood: “${fact.doubt.passage.quote}” (${fact.doubt.passage.path})`
      : "The notes used to repeat this, and have stopped."),
    h("h3", "Quoted lines"), quotes(fact),
    h("h3", "History"),
    h("ol.history",
      replaced.toReversed().map((other) => step(other, "Before")),
      h("li.here", h("p.strong", { dir: "auto" }, fact.object),
        h("p.muted.fine", [
          `Recorded ${day(fact.recorded_at)}`,
          fact.last_confirmed && `last confirmed ${when(fact.last_confirmed)}`,
          fact.retracted_at && `taken back ${day(fact.retracted_at)}`,
        ].filter(Boolean).join(", "))),
      replaced_by.map((other) => step(other, "After"))),
    mayReject && button("This is wrong…", "Its lines do not say this, or are wrong.", { action: "reject", target: fact.id }),
    holder,
  ];
}

function step(fact, order) {
  const link = statement(fact);
  link.replaceChildren(fact.object);
  return h("li", h("p", link), h("p.muted.fine", [order, stretch(fact)].filter(Boolean).join(": ")));
}
