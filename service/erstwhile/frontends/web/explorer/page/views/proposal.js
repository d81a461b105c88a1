// Two names that may stand for one thing.

import { decider } from "../decide.js";
import { h } from "../dom.js";
import { nameLink, tag } from "../parts.js";
import { quotes } from "../quotes.js";
import { spoken } from "../words.js";

export function proposal(context, { names, reason, shared, sides }) {
  const { button, holder } = decider(context);
  return h("article.card.dispute",
    h("header", h("h3", "One thing or two?"), tag(reason)),
    h("div.sides", sides.map((side, index) => {
      const [stays, goes] = [names[index], names[1 - index]];
      return h("div.side", { role: "group", "aria-label": stays },
        h("p.strong", nameLink(stays)),
        h("div", quotes(side, 2)),
        h("div.actions", button("Merge into this name", `“${goes}” is another name for “${stays}”.`, { action: "merge", target: goes, choice: stays })));
    })),
    shared.length > 0 && h("p.muted.fine", `Said of both: ${shared.map(spoken).join("; ")}`),
    h("div.actions", button("They are two things", "They stay apart, and are not proposed again.", { action: "separate", target: names[1], choice: names[0] })),
    holder);
}
