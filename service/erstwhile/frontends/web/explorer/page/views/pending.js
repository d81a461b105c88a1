// A write that an agent proposed, as the lines that it would add and remove.

import { write } from "../api.js";
import { fill, h } from "../dom.js";
import { failure, settling, tag, toast, withCode } from "../parts.js";
import { moment } from "../words.js";

const SIGNS = { added: "+", removed: "−", same: " ", gap: "⋯" };

export function pendingWrite({ shared, refresh }, { id, method, scope, at, files, seen, obstacle }) {
  const outcome = h("div"), actions = h("fieldset.actions", { disabled: Boolean(shared.cannot_write) });
  async function decide(action) {
    actions.disabled = true;
    try {
      const { paths } = await write("review", { action, id, seen });
      toast(paths.length ? `Written to ${paths.join(" and ")}.` : "Declined. Nothing was written.");
      await refresh();
    } catch (error) {
      fill(outcome, failure(error));
      actions.disabled = false;
    }
  }
  fill(actions,
    seen && settling(h("button.primary", { type: "button", onclick: () => decide("approve") }, "Approve")),
    settling(h("button", { type: "button", onclick: () => decide("decline") }, "Decline")));
  return h("article.card.dispute",
    h("header", h("h3", h("code", method)), h("span.muted.fine", `An agent proposed this on ${moment(at)}`, scope && `, in the scope “${scope}”`)),
    obstacle && h("p.muted", withCode(obstacle)),
    files.map(({ path, is_new, lines }) =>
      h("div.diff", h("p.path", path, " ", is_new && tag("new")),
        lines.map(([kind, text]) => h("p", { class: kind }, h("span.sign", SIGNS[kind]), h("span", text))))),
    outcome, actions);
}
