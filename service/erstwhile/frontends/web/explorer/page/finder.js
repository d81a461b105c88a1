// The search box. It completes names, and Enter asks the notes.

import { go, linkTo, place } from "./address.js";
import { read } from "./api.js";
import { fill, h } from "./dom.js";

export function mountFinder(holder) {
  let options = [], active = -1, asking, timer;
  const list = h("ul.options", { id: "options", role: "listbox", "aria-label": "Names", hidden: true });
  const input = h("input", {
    type: "search", role: "combobox", placeholder: "Find a name, or ask a question", maxlength: 200,
    "aria-label": "Search", "aria-controls": "options", "aria-autocomplete": "list", "aria-expanded": "false",
    autocomplete: "off", spellcheck: "false",
  });
  fill(holder, input, h("kbd", { "aria-hidden": "true" }, "/"), list);

  function show(next, chosen = -1) {
    [options, active] = [next, chosen];
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `option-${active}`);
    fill(list, options.map(({ label, kind, link }, number) =>
      h("li", { id: `option-${number}`, role: "option", "aria-selected": String(number === active), onclick: () => open(link) },
        h("span", label), kind && h("span.muted", kind))));
  }

  function close() {
    clearTimeout(timer);
    asking?.abort();
    show([]);
  }

  function open(link) {
    input.value = "";
    input.blur();
    go(link);
  }

  async function complete(q) {
    asking = new AbortController();
    const { view, known_at } = place();
    const names = await read("complete", { q, known_at }, asking.signal).catch(() => null);
    if (!names) return;
    const target = view === "graph" ? "graph" : "entity";
    show([
      ...names.map(({ name, type }) => ({ label: name, kind: type, link: linkTo(target, { name }) })),
      { label: `Ask the notes: “${q}”`, link: linkTo("search", { q }) },
    ]);
  }

  input.addEventListener("input", () => {
    const q = input.value.trim();
    clearTimeout(timer);
    asking?.abort();
    show(q ? options : []);
    if (q) timer = setTimeout(complete, 80, q);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], q = input.value.trim();
    if (event.isComposing) return;
    if (step && options.length) show(options, (Math.max(active, step > 0 ? -1 : 0) + step + options.length) % options.length);
    else if (event.key === "Enter" && q) open(options[active]?.link ?? linkTo("search", { q }));
    else if (event.key === "Escape" && options.length) close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the blur would come before the click
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input:not([type=range])")) return;
    event.preventDefault();
    input.focus();
  });
}
