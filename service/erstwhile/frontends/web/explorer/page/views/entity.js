// One name: its facts over time, the fact that was chosen, and its dated mentions.

import { go, linkTo, linkWith } from "../address.js";
import { h } from "../dom.js";
import { card, empty, showMore, tag } from "../parts.js";
import { noteLink, unindented } from "../quotes.js";
import { counted, when } from "../words.js";
import { chart, spanOf } from "./chart.js";
import { factPanel } from "./fact.js";
import { chooseName, unknownName } from "./trouble.js";

export async function entity(context) {
  const { here, shared, ask } = context;
  if (!here.name) return chooseName(context);
  const limit = Number(here.limit) || 40, mentions = Number(here.mentions) || 10;
  const [found, blame] = await Promise.all([
    ask("entity", { name: here.name, limit, mentions }),
    here.fact && ask("fact", { id: here.fact }).catch((error) => (error.status === 404 ? null : Promise.reject(error))),
  ]);
  if (!found.found) return unknownName(here, found.suggestions);
  const isCut = found.unread > 0 || found.lanes.some((lane) => lane.left_out);
  const close = () => {
    document.querySelector(".bar[aria-current]")?.focus();
    go(linkWith({ fact: "" }));
  };
  const body = [
    h("div.heading", h("h1", { dir: "auto" }, found.name), found.type && tag(found.type),
      h("div.actions",
        found.contradictions > 0 &&
          h("a.button.warn", { href: linkTo("contradictions", { about: found.name }) }, counted(found.contradictions, "contradiction")),
        h("a.button", { href: linkTo("graph", { name: found.name }) }, "Graph"))),
    h("p.muted.lead", found.path ? noteLink(found) : "It has no page of its own",
      found.aliases.length > 0 && ` · also called ${found.aliases.join(", ")}`),
    h("div.entity", { class: here.fact && "with-panel", onkeydown: (event) => event.key === "Escape" && here.fact && close() },
      h("section.card.facts", { "aria-label": "Facts over time" },
        found.lanes.length ? chart(found, here.fact, shared.now) : noFacts(here),
        isCut && h("p.muted.fine.cut", found.unread > 0 ? `${counted(found.unread, "more name")} point here. ` : "Some facts have no bar. ",
          showMore("Show more", "limit", limit * 3))),
      here.fact && factPanel(context, blame, close),
      card("Dated mentions", mentionList(found, here), found.earlier_mentions > 0 &&
        showMore(`Show earlier ones (${found.earlier_mentions.toLocaleString("en")})`, "mentions", mentions * 4))),
  ];
  return { title: found.name, body, span: spanOf(found) };
}

const noFacts = (here) =>
  empty(here.known_at ? "The notes stated no fact about it then." : "No note states a fact about it.",
    h("p", "A field such as ", h("code", "status:: active"), " on its page would show as a bar. ",
      h("a", { href: linkTo("search", { q: here.name }) }, "Search the notes for it"), "."));

const mentionList = ({ mentions, later_mentions }) => [
  later_mentions > 0 && h("p.muted.fine", `${counted(later_mentions, "mention")} after the chosen day ${later_mentions > 1 ? "are" : "is"} left out.`),
  mentions.length
    ? h("ul.rows", mentions.map((source) =>
        h("li.mention", h("time.muted", when(source.dated)), h("div", h("p.quoted", { dir: "auto" }, unindented(source.quote)), h("p.fine", noteLink(source))))))
    : !later_mentions && h("p.muted", "No journal, meeting or other dated note mentions it."),
];
