// A name's neighbourhood at the chosen time, as a drawing and as a list.

import { linkTo } from "../address.js";
import { h } from "../dom.js";
import { card, empty, statement, tag } from "../parts.js";
import { counted, spoken } from "../words.js";
import { drawing, isDrawn, topicLetter } from "./drawing.js";
import { chooseName, unknownName } from "./trouble.js";

export async function graph(context) {
  const { here, ask } = context;
  if (!here.name) return chooseName(context);
  const found = await ask("graph", { name: here.name });
  if (!found.found) return unknownName(here, found.suggestions);
  const names = new Map(found.nodes.map((node) => [node.key, node.name]));
  const drawn = found.nodes.filter(isDrawn);
  const scroller = found.nodes.length > 1 && h("div.scroller", drawing(found));
  const body = [
    h("div.heading", h("h1", { dir: "auto" }, found.name),
      h("div.actions", h("a.button", { href: linkTo("entity", { name: found.name }) }, "Timeline"))),
    h("p.muted.lead", found.edges.length || !scroller
      ? "What points at it is on the left, and what it points at on the right."
      : "Nothing is joined to it at this time. Move the time controls to see what was."),
    h("section.card", { "aria-label": "Neighbourhood" },
      scroller || empty("No fact joins it to another name.", h("p", "Plain values, such as a status or a date, are on its timeline.")),
      leftOut(found),
      scroller && h("ul.legend.fine.muted", { "aria-label": "Legend" },
        found.topics.map((name, number) => drawn.some((node) => node.topic === number) &&
          h("li", h("span.topic", { class: `topic-${number}` }, topicLetter(number)), `Topic: ${name}`)),
        drawn.some((node) => !node.present) && h("li", h("span.ghost"), "joined at another time"))),
    found.edges.length > 0 && card("These links as a list",
      h("ul.links", found.edges.map(({ id, source, target, predicate, disputed }) =>
        h("li", statement({ id, predicate, subject: names.get(source), object: names.get(target) }), " ", disputed && tag("≠ disputed", "warn"))))),
  ];
  const shown = (isNew) => isNew && scroller && centre(scroller);
  return { title: `${found.name}, graph`, body, span: found.span ?? undefined, shown };
}

function centre(scroller) {
  const [node, frame] = [scroller.querySelector(".centre"), scroller].map((element) => element.getBoundingClientRect());
  scroller.scrollLeft = node.left + node.width / 2 - frame.left - frame.width / 2;
}

function leftOut({ name, left_out, unread }) {
  const parts = Object.entries(left_out).map(([predicate, count]) => `${count} “${spoken(predicate)}”`);
  if (unread) parts.push(`${counted(unread, "further name")} that ever pointed here`);
  return parts.length > 0 && h("p.muted.fine.cut", `Left out, to keep this legible: ${parts.join(", ")}. `,
    h("a", { href: linkTo("entity", { name }) }, "The timeline lists them"), ".");
}
