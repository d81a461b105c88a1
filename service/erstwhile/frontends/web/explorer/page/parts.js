// Small pieces that several views use.

import { go, linkTo, linkWith } from "./address.js";
import { fill, h } from "./dom.js";
import { spoken } from "./words.js";

const SETTLING = 800; // milliseconds, longer than a double click

export const nameLink = (name, view = "entity") => h("a", { href: linkTo(view, { name }), dir: "auto" }, name);
export const tag = (text, kind) => h("span.tag", { class: kind }, text);
export const card = (title, ...body) => h("section.card", h("h2", title), body);
export const empty = (title, ...body) => h("div.empty", h("p.strong", title), body);

export const statement = (fact) =>
  h("a.statement", { href: linkTo("entity", { name: fact.subject, fact: fact.id }) },
    h("bdi", fact.subject), " ", h("span.muted", spoken(fact.predicate)), " ", h("bdi", fact.object),
    fact.qualifier && h("span.muted", ` (${fact.qualifier})`));

export const chips = (names, view) =>
  h("ul.chips", names.map(({ name, type }) =>
    h("li", h("a", { href: linkTo(view, { name }) }, h("bdi", name), type && h("span.muted", type)))));

// Raises a limit that the address holds.
export const showMore = (label, key, value) =>
  h("button.small", { type: "button", "data-key": `more-${key}`, onclick: () => go(linkWith({ [key]: value }), { replace: true }) }, label);

// For a button that decides. It takes no click just after it is drawn: it may have slid under the pointer
// in the middle of a double click on another.
export function settling(button) {
  button.classList.add("settling");
  setTimeout(() => button.classList.remove("settling"), SETTLING);
  return button;
}

// The server's messages put commands between backticks.
export const withCode = (text = "") => text.split("`").map((part, number) => (number % 2 ? h("code", part) : part));

export const failure = (error) => h("p.failure", { role: "alert" }, withCode(error.message), " ", withCode(error.remedy));

export function toast(...message) {
  const holder = document.getElementById("toast");
  fill(holder, message.length > 0 && h("div", h("p", message), h("button.small", { type: "button", onclick: () => fill(holder) }, "Dismiss")));
}
