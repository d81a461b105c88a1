// Light or dark: as the system has it, until the button says otherwise.

import { keep, kept } from "./storage.js";

const KEY = "erstwhile-theme";

export function mountTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const bySystem = () => (system.matches ? "dark" : "light");
  const other = () => ((kept(KEY) || bySystem()) === "dark" ? "light" : "dark");
  function show() {
    document.documentElement.dataset.theme = kept(KEY) || "";
    button.title = button.ariaLabel = `Switch to the ${other()} theme`;
  }
  button.addEventListener("click", () => {
    keep(KEY, other() === bySystem() ? "" : other());
    show();
  });
  system.addEventListener("change", show);
  show();
}
