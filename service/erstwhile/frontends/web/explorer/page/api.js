// Calls the server. The token travels only in a header: never in an address, and never in a cookie,
// which a browser would also send to every other port of this host.

import { keep, kept } from "./storage.js";

export const TOKEN = "erstwhile-token";
const KEY = "erstwhile-key"; // of this run of `erstwhile ui`, which takes no token

export class Refusal extends Error {
  constructor(status, message, remedy) {
    super(message);
    Object.assign(this, { status, remedy });
  }
}

export function read(route, query = {}, signal = undefined) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return call(`api/${route}?${new URLSearchParams(given)}`, { signal });
}

export const write = (route, body) =>
  call(`api/${route}`, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } });

// Moves it out of the address, so that a copied link holds no secret. One that is out of date changes nothing.
export async function takeKey() {
  const shown = new URLSearchParams(location.search).get("key");
  if (!shown) return;
  try {
    keep(KEY, (await call("api/key", { method: "POST" }, shown)).key);
  } catch (error) {
    if (!error.status) return; // until the server has answered, a reload needs it
  }
  history.replaceState(null, "", location.pathname + location.hash);
}

async function call(url, options, key = kept(KEY)) {
  const token = kept(TOKEN);
  const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }), ...(key && { "x-erstwhile-key": key }) };
  let response, reply;
  try {
    response = await fetch(url, { ...options, headers });
    reply = await response.json();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, "The server does not answer.", "If it has stopped, start it again with `erstwhile ui`.");
  }
  if (!response.ok) throw new Refusal(response.status, reply.message, reply.suggestion);
  return reply;
}
