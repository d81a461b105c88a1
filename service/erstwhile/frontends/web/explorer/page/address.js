// The address holds all state, after the "#", as "/view?name=…&as_of=…".

const CARRIED = ["as_of", "known_at"];
let listener = () => {};

export function place() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "home" };
}

// Another view, at the same two times.
export function linkTo(view, more = {}) {
  const here = place();
  return spelled({ ...Object.fromEntries(CARRIED.map((key) => [key, here[key]])), ...more, view });
}

export const linkWith = (changes) => spelled({ ...place(), ...changes });

export function go(link, { replace = false } = {}) {
  if (link === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", link);
  listener();
}

export function onMove(callback) {
  listener = callback;
  addEventListener("hashchange", callback);
}

function spelled({ view, ...rest }) {
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value)).toString();
  return `#/${view === "home" ? "" : encodeURIComponent(view)}${query && "?"}${query}`;
}
