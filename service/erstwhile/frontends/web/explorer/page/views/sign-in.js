// Asks for a token, under `serve --http`.

import { read, TOKEN } from "../api.js";
import { fill, h } from "../dom.js";
import { failure } from "../parts.js";
import { keep } from "../storage.js";

export function signIn(refresh) {
  // With no name, the field could not reach an address even if the form were sent.
  const token = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const account = h("input", { value: "erstwhile", autocomplete: "username", hidden: true }); // for password managers
  const lasting = h("input", { type: "checkbox" });
  const outcome = h("div");

  async function submit(event) {
    event.preventDefault();
    const secret = token.value.trim();
    keep(TOKEN, /^[!-~]+$/.test(secret) ? secret : "", { lasting: lasting.checked });
    try {
      await read("state");
      await refresh();
    } catch (error) {
      keep(TOKEN, "");
      fill(outcome, failure(error.status === 401 ? { message: "That token is not valid. It may have been revoked." } : error));
    }
  }

  const body = h("form.card.sign-in", { onsubmit: submit },
    h("h1", "Sign in"),
    h("p.muted", "Use the token that the server showed at its first start, or make one with ", h("code", "erstwhile token create NAME"),
      ", and add ", h("code", "--write"), " to settle contradictions here."),
    account,
    h("label", "Token", token),
    h("label.check", lasting, "Stay signed in on this browser"),
    outcome,
    h("button.primary", "Sign in"));
  return { title: "Sign in", body, shown: () => token.focus() };
}
