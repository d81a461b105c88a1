// Draws the view that the address names, and again whenever the address or the vault changes.

import { onMove, place } from "./address.js";
import { read, takeKey, TOKEN } from "./api.js";
import { mountClocks } from "./clocks.js";
import { fill } from "./dom.js";
import { mountFinder } from "./finder.js";
import { drawFrame } from "./frame.js";
import { keep, kept } from "./storage.js";
import { mountTheme } from "./theme.js";
import { contradictions } from "./views/contradictions.js";
import { entity } from "./views/entity.js";
import { graph } from "./views/graph.js";
import { home } from "./views/home.js";
import { note } from "./views/note.js";
import { search } from "./views/search.js";
import { signIn } from "./views/sign-in.js";
import { firstIndexing, trouble, unknownView } from "./views/trouble.js";

// A view gives `title` and `body`, and may give `span` for the time control and `shown` to be called afterwards.
const VIEWS = new Map(Object.entries({ home, search, entity, graph, contradictions, note }));
const LOOK_FOR_EDITS = 4000; // milliseconds

const main = document.getElementById("main");
const showClocks = mountClocks(document.getElementById("clocks"));
let shared, drawing, lastPage, isBroken;

async function draw() {
  drawing?.abort();
  const { signal } = (drawing = new AbortController());
  const here = place();
  const ask = (route, query) => read(route, { as_of: here.as_of, known_at: here.known_at, ...query }, signal);
  let view;
  main.ariaBusy = "true";
  try {
    shared ??= await read("state", {}, signal);
    const render = shared.stamp ? (VIEWS.get(here.view) ?? unknownView) : firstIndexing;
    view = await render({ here, shared, ask, refresh });
    isBroken = false;
  } catch (error) {
    if (error.status === 401 && kept(TOKEN)) {
      keep(TOKEN, ""); // it may be of another vault that had this port
      return refresh();
    }
    if (error.status === 401) shared = undefined;
    view = error.status === 401 ? signIn(refresh) : trouble(error, refresh);
    isBroken = error.status !== 401 && error.status !== 400 && error.status !== 404;
  }
  if (!signal.aborted) show(view, [here.view, here.name, here.q, here.path].join());
}

// Within one page, the focus and whatever was scrolled stay where they were.
function show(view, page) {
  const hadFocus = main.contains(document.activeElement);
  const focused = document.activeElement?.dataset.key;
  const scrolled = main.querySelector(".scroller")?.scrollLeft;
  const isNew = page !== lastPage;
  drawFrame(shared);
  if (shared) showClocks(shared, view.span);
  fill(main, view.body);
  document.title = `${view.title} · Erstwhile`;
  main.ariaBusy = "false";
  if (isNew) scrollTo(0, 0);
  else main.querySelector(".scroller")?.scrollTo(scrolled, 0);
  if (isNew ? lastPage : hadFocus) {
    const again = !isNew && focused && main.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    (again || main).focus({ preventScroll: true });
  }
  lastPage = page;
  view.shown?.(isNew);
}

function refresh() {
  shared = undefined;
  return draw();
}

const gist = (state) => JSON.stringify([state.stamp, state.pending, state.notices, state.cannot_write]);

async function lookForEdits(query) {
  if (document.hidden || !(shared || isBroken)) return;
  const fresh = await read("state", query).catch((error) => error);
  if (fresh.status === 401) return refresh();
  if (main.querySelector("form") || main.ariaBusy === "true") return; // somebody is in the middle of a decision
  if (fresh instanceof Error) return shared && drawFrame({ ...shared, notices: [`${fresh.message} ${fresh.remedy}`] });
  const hasChanged = !shared || isBroken || gist(fresh) !== gist(shared);
  shared = fresh;
  if (hasChanged) await draw();
  else if (document.getElementById("notices").firstChild) drawFrame(shared);
}

await takeKey();
mountTheme(document.getElementById("theme"));
mountFinder(document.getElementById("finder"));
document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("focus", () => lookForEdits({ rescan: 1 }));
onMove(draw);
await draw();
for (let query = { rescan: 1 }; ; query = {}) {
  await lookForEdits(query);
  await new Promise((wake) => setTimeout(wake, LOOK_FOR_EDITS));
}
