// Keeps this tab's files over a reload. They are too large for the tab's own storage, so they lie in the browser's
// database, sealed with a key that only the tab has. The page works without it, as when it is full or turned off.
import { keep, recall } from "page/storage.js";

const STORE = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function opened() {
  const made = () => ({ tab: crypto.randomUUID(), secret: [...crypto.getRandomValues(new Uint8Array(32))] });
  /** @type {{tab: string, secret: number[]}} */
  const { tab, secret } = JSON.parse(recall("vault") ?? "null") ?? made();
  keep("vault", JSON.stringify({ tab, secret }));
  const key = await crypto.subtle.importKey("raw", Uint8Array.from(secret), "AES-GCM", false, ["encrypt", "decrypt"]);
  const opening = indexedDB.open("exact-geometry");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcomeOf(opening);
  const store = () => database.transaction(STORE, "readwrite").objectStore(STORE);

  // Each open tab holds its lock, so the files of any other are left over.
  await new Promise((isHeld) => navigator.locks.request(tab, { mode: "shared" }, () => new Promise(() => isHeld(0))));
  const { held = [] } = await navigator.locks.query();
  for (const entry of /** @type {string[][]} */ (await outcomeOf(store().getAllKeys())))
    if (!held.some(({ name }) => name === entry[0])) store().delete(entry);
  return { tab, key, store };
}

const vault = opened().catch(() => undefined);

/**
 * @param {string} name
 * @param {Blob} contents
 */
export async function seal(name, contents) {
  const open = await vault;
  if (!open) return;
  const iv = crypto.getRandomValues(new Uint8Array(12));
  await contents
    .arrayBuffer()
    .then((bytes) => crypto.subtle.encrypt({ name: "AES-GCM", iv }, open.key, bytes))
    .then((sealed) => outcomeOf(open.store().put({ iv, sealed: new Blob([sealed]) }, [open.tab, name])))
    .catch(() => discard(name));
}

/** @param {string} name */
export async function unseal(name) {
  const open = await vault;
  if (!open) return undefined;
  return outcomeOf(open.store().get([open.tab, name]))
    .then(async ({ iv, sealed }) =>
      crypto.subtle.decrypt({ name: "AES-GCM", iv }, open.key, await sealed.arrayBuffer()),
    )
    .then((bytes) => new Blob([bytes]))
    .catch(() => undefined);
}

/** @param {string} name */
export async function discard(name) {
  const open = await vault;
  open?.store().delete([open.tab, name]);
}
