// The answer to a question, and the names and other passages that match it.

import { h } from "../dom.js";
import { card, chips, empty, showMore, statement, tag, withCode } from "../parts.js";
import { noteLink, quotes, unindented } from "../quotes.js";
import { stretch, when } from "../words.js";
import { chooseName } from "./trouble.js";

const PASSAGES = 3; // in the answer; more are among the hits below it

export async function search({ here, ask }) {
  if (!here.q) return chooseName({ here: { view: "entity" }, ask });
  const limit = Number(here.limit) || 20;
  const { q } = here;
  const [names, answer, found] = await Promise.all([ask("complete", { q }), ask("answer", { q }), ask("search", { q, limit })]);
  const isAnswered = answer.facts.length + answer.passages.length > 0;
  const sources = answer.facts.flatMap((each) => each.sources);
  const passages = without(sources, answer.passages).slice(0, PASSAGES), others = without([...sources, ...passages], found.hits);
  const body = [
    h("div.heading", h("h1", `“${here.q}”`)),
    names.length > 0 && chips(names, "entity"),
    isAnswered && card("Answer", h("ul.rows", answer.facts.map(fact), passages.map(hit))),
    card(isAnswered ? "More in the notes" : "In the notes",
      others.length
        ? h("ul.rows", others.map(hit))
        : empty(isAnswered ? "No other passage matches." : "No passage matches.", h("p", here.as_of || here.known_at ? "Try other words, or another time." : "Try fewer words, or other ones.")),
      found.has_more && showMore("Show more", "limit", limit * 2),
      found.notices.map((text) => h("p.muted.fine", withCode(text)))),
  ];
  return { title: here.q, body };
}

const covers = (one, other) => one.path === other.path && one.lines[0] <= other.lines[0] && other.lines[1] <= one.lines[1];
const without = (shown, hits) => hits.filter((each) => !shown.some((place) => covers(place, each)));

const fact = (found) =>
  h("li",
    h("p", statement(found), " ", h("span.muted", stretch(found)), " ",
      found.state !== "current" && tag(found.state), found.disputed && tag("disputed", "warn"), found.doubt && tag("in doubt", "warn")),
    quotes(found));

const hit = (found) =>
  h("li", h("figure.quote", h("blockquote", { dir: "auto" }, unindented(found.text)),
    h("figcaption", noteLink(found), found.heading && found.heading !== found.title && h("bdi", found.heading), found.date && h("span", when(found.date)),
      found.outdated && tag("outdated", "warn"),
      found.replaced_by.slice(0, 2).map((newer) => h("span", "now: ", statement(newer))))));
