// What stands in for a view that cannot be drawn.

import { linkTo, linkWith, place } from "../address.js";
import { h } from "../dom.js";
import { chips, withCode } from "../parts.js";
import { when } from "../words.js";

const page = (title, ...body) => ({ title, body: h("div.blank", h("h1", title), body) });

const toThePresent = () =>
  (place().as_of || place().known_at) && h("a.button", { href: linkWith({ as_of: "", known_at: "" }) }, "Back to the present");

export function trouble(error, retry) {
  const isTheQuestion = error.status === 400 || error.status === 404;
  return page(isTheQuestion ? "Nothing to show" : "That did not work",
    h("p", { role: "alert" }, withCode(error.message)), h("p.muted", withCode(error.remedy)),
    h("div.actions", toThePresent(),
      isTheQuestion ? h("a.button", { href: "#/" }, "Home") : h("button", { type: "button", onclick: retry }, "Try again")));
}

export const unknownView = () => page("There is no such view", h("div.actions", h("a.button", { href: linkTo("home") }, "Home")));

export const firstIndexing = () =>
  page("Reading your notes", h("p.muted", "This is their first indexing. The page fills in by itself."));

export function unknownName({ name, view, known_at }, suggestions) {
  return page(`Nothing is known of “${name}”`,
    known_at && h("p.muted", `That is as the notes stood on ${when(known_at)}.`),
    suggestions.length > 0 && [h("p.muted", "Did you mean"), chips(suggestions.map((name) => ({ name })), view)],
    h("div.actions", h("a.button", { href: linkTo("search", { q: name }) }, "Search the notes for it"), toThePresent()));
}

export async function chooseName({ here, ask }) {
  const names = await ask("busiest");
  return page("Choose a name",
    h("p.muted", names.length ? "Find one in the search box, or start from these." : "No note states a fact yet."),
    chips(names, here.view));
}
