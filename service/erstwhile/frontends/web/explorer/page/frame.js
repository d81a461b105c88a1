// What stands around every view: the links between views, the notices and the footer.

import { linkTo, place } from "./address.js";
import { TOKEN } from "./api.js";
import { fill, h } from "./dom.js";
import { withCode } from "./parts.js";
import { keep, kept } from "./storage.js";

const VIEWS = { home: "Home", entity: "Entity", graph: "Graph", contradictions: "Contradictions" };
const byId = (id) => document.getElementById(id);
const links = Object.entries(VIEWS).map(([view, label]) => [view, h("a", label)]);
let lastName, lastNotices;

export function drawFrame(shared) {
  const here = place();
  lastName = here.name ?? lastName;
  document.body.classList.toggle("locked", !shared);
  if (!byId("nav").firstChild) fill(byId("nav"), links.map(([, link]) => link));
  byId("brand").href = linkTo("home");
  for (const [view, link] of links) {
    link.href = linkTo(view, view === "entity" || view === "graph" ? { name: lastName } : {});
    link.ariaCurrent = view === here.view ? "page" : null;
  }
  const notices = shared?.notices ?? [];
  if (notices.join() !== lastNotices) fill(byId("notices"), notices.map((text) => h("p.notice", withCode(text))));
  lastNotices = notices.join();
  fill(byId("footer"), shared && [
    h("span", h("bdi", shared.vault), shared.scope && `, scope “${shared.scope}”`),
    h("span", "Private notes and private text are never shown here."),
    kept(TOKEN) && h("button.small", { type: "button", onclick: signOut }, "Sign out"),
  ]);
}

function signOut() {
  keep(TOKEN, "");
  location.reload();
}
