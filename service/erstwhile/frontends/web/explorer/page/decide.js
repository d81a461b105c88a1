// The buttons of a card that write, and the form that asks once more before they do.

import { write } from "./api.js";
import { fill, h } from "./dom.js";
import { failure, settling, toast } from "./parts.js";

export function decider({ shared, refresh }, isOff = false) {
  const holder = h("div");

  // `ruling` is what `resolve` takes, without the date and the reason.
  function button(label, meaning, ruling) {
    const opener = h("button", { type: "button", disabled: isOff || Boolean(shared.cannot_write) }, label);
    opener.addEventListener("click", () => {
      fill(holder, form(meaning, ruling, () => (fill(holder), opener.focus())));
      holder.querySelector("input").focus();
    });
    return settling(opener);
  }

  function form(meaning, ruling, cancel) {
    const on = ruling.action === "replace" && h("input", { required: true, placeholder: "2025-04-01, or “April 2025”" });
    const reason = h("input", { maxlength: 1000, placeholder: "Optional" });
    const confirm = settling(h("button.primary", "Write the decision"));
    const outcome = h("div");
    async function submit(event) {
      event.preventDefault();
      confirm.disabled = true;
      try {
        const made = await write("resolve", { ...ruling, on: on ? on.value : null, reason: reason.value });
        toast("Written to ", h("code", `${made.path}:${made.line}`), ". Delete that line to undo it.");
        await refresh();
      } catch (error) {
        fill(outcome, failure(error));
        confirm.disabled = false;
        (on || reason).focus();
      }
    }
    return h("form.decision", { onsubmit: submit, onkeydown: (event) => event.key === "Escape" && cancel() },
      h("p.strong", meaning),
      h("div.fields", on && h("label", "Date of the change", on), h("label", "Why?", reason)),
      outcome,
      h("div.actions", confirm, h("button", { type: "button", onclick: cancel }, "Cancel")));
  }

  return { button, holder };
}
