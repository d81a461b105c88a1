// The two time controls. Each is a slider, a date field and a way back to the present.

import { go, linkWith, place } from "./address.js";
import { fill, h } from "./dom.js";
import { DAY, isoDay } from "./words.js";

const SETTLE = 70; // milliseconds of rest before a slider redraws the view
const ONE_GESTURE = 1500; // moves this close together are one step for Back

export function mountClocks(holder) {
  const valid = clock("as_of", "True on", "When it was so in the world");
  const recorded = clock("known_at", "As the notes stood on", "Later edits are left out");
  fill(holder, valid.element, recorded.element);
  let widened = [];

  // `span` is the stretch within which the view has something to show.
  return (shared, span) => {
    const { as_of, known_at } = place();
    const first = shared.first_recorded ?? shared.now;
    if (!valid.isHeld()) widened = span ?? [shared.first_dated ?? first];
    const earliest = Math.min(first, shared.now - 30 * DAY, ...widened);
    const margin = Math.min((shared.now - earliest) / 20, 365 * DAY);
    valid.show(as_of, known_at, shared.now, earliest - margin, Math.max(shared.now, ...widened));
    recorded.show(known_at, "", shared.now, first - DAY, shared.now);
  };
}

function clock(key, label, hint) {
  let today, timer, lastMove = -Infinity, isHeld = false;
  const slider = h("input", { type: "range", "aria-label": `${label}, slider` });
  const field = h("input", { type: "date", id: key, max: "9999-12-31" });
  const phrase = h("span.tag");
  const reset = h("button.small", { type: "button", "aria-label": `Reset “${label}”` }, "Reset");
  const element = h("div.clock", h("label", { for: key, title: hint }, label), phrase, field, slider, reset);

  function move(value, delay) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      // Today is "now", which goes on with the clock, unless "true on" would then follow the other control.
      const isNow = value === today && (key === "known_at" || !place().known_at);
      const link = linkWith({ [key]: isNow ? "" : value });
      if (link === location.hash) return;
      go(link, { replace: performance.now() - lastMove < ONE_GESTURE });
      lastMove = performance.now();
    }, delay);
  }
  slider.addEventListener("input", () => move((field.value = isoDay(slider.value * DAY)), SETTLE));
  slider.addEventListener("pointerdown", () => (isHeld = true));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isHeld = false));
  // While a year is typed it passes through 0002, 0020 and 0202.
  field.addEventListener("input", () => field.value >= "1000" && move(field.value, 250));
  field.addEventListener("blur", () => !field.value && !phrase.textContent && move("", 0));
  reset.addEventListener("click", () => {
    slider.focus();
    go(linkWith({ [key]: "" }));
  });
  addEventListener("hashchange", () => (lastMove = -Infinity));

  function show(value, fallback, now, from, to) {
    today = isoDay(now);
    const shown = value || fallback || today;
    const time = /^\d{4}-\d\d-\d\d$/.test(shown) ? Date.parse(shown) : NaN;
    element.classList.toggle("moved", Boolean(value));
    reset.disabled = !value;
    phrase.textContent = Number.isNaN(time) ? shown : ""; // an address may say "2024" or "last March"
    if (timer) return;
    const days = [from, to, time || now].map((each) => Math.floor(each / DAY));
    if (!isHeld) Object.assign(slider, { min: Math.min(...days), max: Math.max(...days), value: days[2] });
    if (field.value !== shown) field.value = Number.isNaN(time) ? "" : shown;
    slider.ariaValueText = shown;
  }
  return { element, show, isHeld: () => isHeld };
}
