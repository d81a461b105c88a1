// All that waits for a person: agents' writes, contradictions, and names that look like one.

import { linkTo, linkWith } from "../address.js";
import { decider } from "../decide.js";
import { gatherDisputes, KINDS, verdict } from "../disputes.js";
import { fill, h } from "../dom.js";
import { empty, failure, nameLink, showMore, tag, withCode } from "../parts.js";
import { quotes } from "../quotes.js";
import { spoken, when } from "../words.js";
import { pendingWrite } from "./pending.js";
import { proposal } from "./proposal.js";

export async function contradictions(context) {
  const { here, shared, ask } = context;
  const limit = Number(here.limit) || 10, isAll = !here.about && !here.known_at;
  const count = h("span"), cards = h("div.stack"), tail = h("div.more"), drawn = new Set();
  function show({ items, total, isWhole }) {
    cards.append(...items.filter(({ id }) => !drawn.has(id) && drawn.add(id)).map((item) => dispute(context, item)));
    fill(count, total > 0 && tag(`${total.toLocaleString("en")}${isWhole ? "" : " so far"}`));
    fill(tail, !total && (isWhole ? agreement(here, shared) : h("p.muted", "Looking…")), total > items.length && showMore("Show more", "limit", limit * 3));
  }
  await gatherDisputes(ask, { name: here.about, limit }, show, (error) => fill(tail, failure(error)));
  const body = [
    h("div.heading", h("h1", "Contradictions"), count,
      here.about && h("div.actions", h("a.button", { href: linkTo("contradictions") }, "Show all"))),
    h("p.muted.lead", here.about && ["About ", nameLink(here.about), ". "],
      "The best cure is to edit the wrong note. A decision here changes none: it is one line in the vault."),
    shared.cannot_write && h("p.notice", withCode(shared.cannot_write)),
    here.known_at && h("p.notice", `These were open as the notes stood on ${when(here.known_at)}. `,
      h("a", { href: linkWith({ as_of: "", known_at: "" }) }, "Go back to the present"), " to decide."),
    isAll && shared.pending > 0 && section(context, "Writes that wait for you", "pending", pendingWrite),
    isAll && shared.pending > 0 && h("h2.section", "Where notes disagree"),
    cards, tail,
    isAll && section(context, "Proposed merges", "proposals", proposal, "No two names look like one."),
  ];
  return { title: "Contradictions", body };
}

// It fills in by itself, since finding like names reads the whole vault.
function section(context, title, route, draw, nothing = "None is left.") {
  const limit = Number(context.here[route]) || 5, count = h("span"), list = h("div.stack", h("p.muted", "Looking…"));
  context.ask(route, { limit }).then(({ items, total }) => {
    fill(count, total > 0 && tag(total.toLocaleString("en")));
    fill(list, items.map((item) => draw(context, item)), !total && h("p.muted", nothing),
      total > items.length && h("div", showMore("Show more", route, limit * 3)));
  }, (error) => error.name === "AbortError" || fill(list, failure(error)));
  return h("section", { "data-section": route }, h("h2.section", title, " ", count), list);
}

const agreement = ({ about, as_of }, shared) =>
  h("div.card", empty(`${verdict(shared)}${about ? ` about ${about}` : ""}${as_of ? ` on ${when(as_of)}` : ""}.`,
    h("p", "Two values for one time, a denial or a page that has gone stale would show here, with both lines.")));

function dispute(context, { id, kind, subject, predicate, sides }) {
  const { button, holder } = decider(context, Boolean(context.here.known_at));
  const offer = (action, label, meaning, choice) =>
    context.shared.actions[kind].includes(action) && button(label, meaning, { action, target: id, choice });
  return h("article.card.dispute",
    h("header", h("h3", nameLink(subject), " ", h("span.muted", spoken(predicate))), tag(KINDS[kind], "warn")),
    h("div.sides", sides.map((side, index) =>
      h("div.side", { role: "group", "aria-label": side.says },
        h("p.strong", h("bdi", side.says), " ", kind === "stale" && tag(index ? "newer" : "the page to update")),
        h("div", quotes(side)),
        h("div.actions",
          offer("keep", "Keep", `“${side.says}” is right.`, index + 1),
          offer("replace", "Took over on…", `“${side.says}” replaced the other on a date.`, index + 1),
          offer("reject", "Reject", `The lines for “${side.says}” are wrong, or do not say that.`, index + 1))))),
    h("div.actions", offer("accept", sides.length > 2 ? "All are right" : "Both are right", "Every side is right.")),
    holder);
}
