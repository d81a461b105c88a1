// Draws a neighbourhood. The server gives each node a column and a row, which no time control changes.

import { linkTo } from "../address.js";
import { svg } from "../dom.js";
import { spoken } from "../words.js";

const WIDTH = 156, HEIGHT = 32, ROW = 52, MARGIN = 22;
const BEND = 36; // of the gap between two columns. The rest is level, and carries the label.
const ruler = document.createElement("canvas").getContext("2d");

export const isDrawn = (node) => node.present || Math.abs(node.column) === 1;
export const topicLetter = (number) => "ABCDEF"[number];

export function drawing({ nodes, edges }) {
  const columns = new Set(nodes.map((node) => node.column)).size;
  const gap = columns < 5 && innerWidth > 900 ? 164 : 112;
  const placed = new Map(nodes.map((node) => [node.key, { ...node, x: node.column * (WIDTH + gap), y: node.row * ROW }]));
  const [xs, ys] = ["x", "y"].map((axis) => [...placed.values()].map((node) => node[axis]));
  const left = Math.min(...xs) - WIDTH / 2 - MARGIN, top = Math.min(...ys) - HEIGHT / 2 - MARGIN;
  const width = Math.max(...xs) + WIDTH / 2 + MARGIN - left, height = Math.max(...ys) + HEIGHT / 2 + MARGIN - top;
  const lines = bundles(edges, placed).map((bundle) => ({ ...bundle, element: line(bundle, gap - BEND) }));
  function light(key) {
    for (const { inner, outer, element } of lines) element.classList.toggle("lit", key === inner.key || key === outer.key);
  }
  const isSparse = lines.filter(({ isMain }) => !isMain).length <= 3; // otherwise the further labels wait for the pointer
  const style = { maxWidth: `${width}px`, minWidth: `${0.85 * width}px` };
  return svg("svg.graph", { viewBox: `${left} ${top} ${width} ${height}`, style, class: isSparse && "sparse", role: "group", "aria-label": "Graph" },
    svg("defs", svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto-start-reverse" },
      svg("path", { d: "M0 0 8 4 0 8z" }))),
    lines.map(({ element }) => element),
    [...placed.values()].filter(isDrawn).map((node) => box(node, light)));
}

// One line for each pair of nodes. The first that reaches a node from further in is its main one, and has a label.
function bundles(edges, placed) {
  const found = new Map(), reached = new Set();
  for (const edge of edges) {
    const ends = [placed.get(edge.source), placed.get(edge.target)];
    const [inner, outer] = ends.sort((a, b) => Math.abs(a.column) - Math.abs(b.column) || a.column - b.column || a.row - b.row);
    const pair = JSON.stringify([inner.key, outer.key]);
    if (!found.has(pair)) found.set(pair, { inner, outer, edges: [] });
    found.get(pair).edges.push(edge);
  }
  const isToParent = ({ inner, outer }) => outer.parent === inner.key;
  return [...found.values()].sort((a, b) => isToParent(b) - isToParent(a)).map((bundle) => {
    const isMain = Math.abs(bundle.outer.column - bundle.inner.column) === 1 && !reached.has(bundle.outer.key);
    if (isMain) reached.add(bundle.outer.key);
    return { ...bundle, isMain };
  });
}

function line({ inner, outer, edges, isMain }, run) {
  const side = Math.sign(outer.x - inner.x), disputed = edges.some((edge) => edge.disputed);
  const label = (disputed ? "≠ " : "") + [...new Set(edges.map((edge) => spoken(edge.predicate)))].join(", ");
  let d, x, y;
  if (side) {
    const from = inner.x + (side * WIDTH) / 2, to = outer.x - (side * WIDTH) / 2, level = to - side * run, bend = (from + level) / 2 + side * 6;
    d = `M${from} ${inner.y}h${side * 10}C${bend} ${inner.y} ${bend} ${outer.y} ${level} ${outer.y}H${to}`;
    [x, y] = isMain ? [to - (side * (run + 4)) / 2, outer.y - 6] : [(from + level) / 2, (inner.y + outer.y) / 2];
  } else {
    const out = Math.sign(inner.column), edge = inner.x + (out * WIDTH) / 2, bulge = edge + out * 26;
    d = `M${edge} ${inner.y + 8}C${bulge} ${inner.y + 8} ${bulge} ${outer.y - 8} ${edge} ${outer.y - 8}`;
    [x, y] = [edge - out * 30, inner.y + HEIGHT / 2 + 14]; // between two nodes, whatever the arc passes
  }
  const arrow = (node) => edges.some((edge) => edge.target === node.key) && "url(#arrow)";
  return svg("g.edge", { class: [!isMain && "cross", disputed && "disputed"] },
    svg("title", `${inner.name} – ${outer.name}: ${label}`),
    svg("path", { d, "marker-start": arrow(inner), "marker-end": arrow(outer) }),
    svg("text", { x, y }, fitted(label, isMain ? run : 2 * run, "11.5px")));
}

function box({ key, name, column, x, y, present, topic }, light) {
  const hasTopic = topic !== null, inset = hasTopic ? 32 : 11;
  const events = { onpointerenter: () => light(key), onpointerleave: () => light(), onfocus: () => light(key), onblur: () => light() };
  return svg("a.node", {
    ...events, href: linkTo(column ? "graph" : "entity", { name }), "data-key": key,
    "aria-label": present ? name : `${name}, joined at another time`,
    class: [!column && "centre", !present && "absent", hasTopic && `topic-${topic}`],
    transform: `translate(${x - WIDTH / 2} ${y - HEIGHT / 2})`,
  },
  svg("title", name),
  svg("rect", { width: WIDTH, height: HEIGHT, rx: 8 }),
  hasTopic && [svg("circle", { cx: 17, cy: HEIGHT / 2, r: 9 }), svg("text.letter", { x: 17, y: HEIGHT / 2 }, topicLetter(topic))],
  svg("text", { x: inset, y: HEIGHT / 2 }, fitted(name, WIDTH - inset - 8, column ? "13px" : "600 13px")));
}

// SVG has no ellipsis of its own.
function fitted(text, room, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  if (ruler.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, 60);
  while (letters.length && ruler.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}
