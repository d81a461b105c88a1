// A note as the store has it at the chosen time, with the quoted lines marked.

import { h } from "../dom.js";
import { empty, tag } from "../parts.js";
import { moment } from "../words.js";

const AROUND = 1500; // lines on either side, since a log may have a hundred thousand

export async function note({ here, shared, ask }) {
  const found = await ask("note", { path: here.path });
  const first = Number(here.line) || 0, last = Number(here.last) || first;
  const from = Math.max(0, first - AROUND), lines = found.lines?.slice(from, first + AROUND);
  const text = lines && h("ol.note", { start: from + 1 }, lines.map((line, index) =>
    h("li", { class: from + index + 1 >= first && from + index < last && "marked" }, h("span", { dir: "auto" }, line))));
  const body = [
    h("div.heading", h("h1", { dir: "auto" }, found.path.split("/").pop().replace(/\.md$/i, "")),
      (found.is_deleted || found.deleted_at) && tag(found.deleted_at ? "deleted" : "deleted since", "warn"),
      h("div.actions", !found.is_deleted && editorLink(shared, found.path, first || 1))),
    h("p.muted.lead", h("span.path", found.path), ` · as recorded on ${moment(found.recorded_at)}`),
    found.deleted_at && h("p.notice", `This note was found deleted on ${moment(found.deleted_at)}. Below is its last version.`),
    h("section.card", text || empty("Erstwhile wrote this note.", h("p", "It may repeat lines that have become private, so open it in your editor.")),
      lines?.length < found.lines?.length && h("p.muted.fine", "The note goes on beyond these lines.")),
  ];
  return { title: found.path, body, shown: (isNew) => isNew && text?.querySelector(".marked")?.scrollIntoView({ block: "center" }) };
}

// The scheme is always ours, and the path only ever follows it, escaped.
function editorLink({ is_obsidian, vault, folder }, path, line) {
  const escaped = encodeURIComponent;
  if (is_obsidian) return h("a.button", { href: `obsidian://open?vault=${escaped(vault)}&file=${escaped(path)}` }, "Open in Obsidian");
  const file = `${folder}/${path}`.split("/").filter(Boolean).map(escaped).join("/");
  return folder && h("a.button", { href: `vscode://file/${file}:${line}` }, "Open in VS Code");
}
