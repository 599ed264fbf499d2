// What this tab keeps over a reload. The page works without it, as when it is full or turned off.

/**
 * @param {string} key
 * @param {string | undefined} text
 */
export function keep(key, text) {
  try {
    sessionStorage.removeItem(`exact-geometry/${key}`);
    if (text !== undefined) sessionStorage.setItem(`exact-geometry/${key}`, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
export function recall(key) {
  try {
    return sessionStorage.getItem(`exact-geometry/${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}
