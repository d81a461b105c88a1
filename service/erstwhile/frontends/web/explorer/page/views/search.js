// The names and the passages that match a query.

import { h } from "../dom.js";
import { chips, empty, showMore, statement, tag, withCode } from "../parts.js";
import { noteLink, unindented } from "../quotes.js";
import { when } from "../words.js";
import { chooseName } from "./trouble.js";

export async function search({ here, ask }) {
  if (!here.q) return chooseName({ here: { view: "entity" }, ask });
  const limit = Number(here.limit) || 20;
  const [names, found] = await Promise.all([ask("complete", { q: here.q }), ask("search", { q: here.q, limit })]);
  const body = [
    h("div.heading", h("h1", `“${here.q}”`)),
    names.length > 0 && chips(names, "entity"),
    h("section.card", h("h2", "In the notes"),
      found.hits.length
        ? h("ul.rows", found.hits.map(hit))
        : empty("No passage matches.", h("p", here.as_of || here.known_at ? "Try other words, or another time." : "Try fewer words, or other ones.")),
      found.has_more && showMore("Show more", "limit", limit * 2),
      found.notices.map((text) => h("p.muted.fine", withCode(text)))),
  ];
  return { title: here.q, body };
}

const hit = (found) =>
  h("li", h("figure.quote", h("blockquote", { dir: "auto" }, unindented(found.text)),
    h("figcaption", noteLink(found), found.date && h("span", when(found.date)),
      found.outdated && tag("outdated", "warn"),
      found.replaced_by.slice(0, 2).map((fact) => h("span", "now: ", statement(fact))))));
