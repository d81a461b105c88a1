// Gathers contradictions. For an earlier state of the notes the server gives them a stretch of the vault at a time.

export const KINDS = {
  value: "Two values for the same time",
  polarity: "One note denies what another says",
  date: "The notes give different dates",
  interval: "It ends before it starts",
  stale: "A page still says what is no longer so",
  cycle: "These notes supersede one another",
};

// While the index is incomplete, finding none proves nothing.
export const verdict = (shared) => (shared.notices.length ? "None found so far" : "The notes agree");

// Resolves once `show` has had the first stretch. It is called again with each of the others.
export async function gatherDisputes(ask, query, show, fail) {
  const items = new Map(), ids = new Set();
  async function step(after) {
    const reply = await ask("contradictions", { ...query, after });
    for (const item of reply.items) if (items.size < query.limit) items.set(item.id, item);
    for (const id of reply.ids ?? []) ids.add(id);
    show({ items: [...items.values()], total: reply.total ?? ids.size, isWhole: reply.after === null });
    if (reply.after !== null) step(reply.after).catch((error) => error.name === "AbortError" || fail(error));
  }
  await step(undefined);
}
