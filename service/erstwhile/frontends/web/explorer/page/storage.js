// The browser's storage, which some settings turn off. A value then lasts as long as the page.

const held = new Map();

export function kept(key) {
  try {
    return held.get(key) ?? sessionStorage.getItem(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function keep(key, value, { lasting = true } = {}) {
  held.set(key, value);
  try {
    sessionStorage.removeItem(key);
    localStorage.removeItem(key);
    if (value) (lasting ? localStorage : sessionStorage).setItem(key, value);
    held.delete(key); // so that a newer value from another tab counts
  } catch {
    // `held` has it.
  }
}
