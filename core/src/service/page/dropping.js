// From what was dropped or chosen to the files that stand alone, each with the others that it names.

/**
 * @typedef {{path: string, file: File}} Dropped
 * @typedef {{file: File, companions: Dropped[]}} Bundle
 */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Dropped[]>}
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(undefined)),
    );
    return file ? [{ path: entry.fullPath.slice(1), file }] : [];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (!batch.length) return found;
    for (const inner of batch) found.push(...(await filesUnder(inner)));
  }
}

/** @param {Iterable<File>} files */
export function chosenFiles(files) {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * With all that its folders hold.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/**
 * A glTF or a URDF takes the files whose names it has in it. A folder's other files count only if they are meshes, and
 * no robot was among them.
 * @param {Dropped[]} dropped
 * @param {(name: string) => unknown} isMesh
 * @returns {Promise<Bundle[]>}
 */
export async function bundlesOf(dropped, isMesh) {
  const isLeader = (/** @type {Dropped} */ { path }) => /\.(gltf|urdf)$/i.test(path);
  const others = dropped.filter((it) => !isLeader(it));
  /** @param {Dropped} leader */
  const namedBy = async (leader) => {
    const text = others.length ? await leader.file.text() : "";
    const isIn = (/** @type {Dropped} */ { file }) => [file.name, encodeURI(file.name)].some((it) => text.includes(it));
    const named = others.filter(isIn);
    // A robot's mesh may be a glTF, with buffers of its own.
    const inner = leader.path.toLowerCase().endsWith("urdf")
      ? dropped.filter((it) => isLeader(it) && it !== leader)
      : [];
    const nested = inner.filter((it) => /gltf$/i.test(it.path) && isIn(it));
    /** @type {Dropped[][]} */
    const buffers = await Promise.all(nested.map(namedBy));
    return [...new Set([...named, ...nested, ...buffers.flat()])];
  };
  const companions = new Map();
  for (const leader of dropped.filter(isLeader)) companions.set(leader, await namedBy(leader));
  const taken = new Set([...companions.values()].flat());
  const hasRobot = dropped.some(({ path }) => /\.urdf$/i.test(path));
  const standsAlone = (/** @type {Dropped} */ it) =>
    !taken.has(it) && (!it.path.includes("/") || (hasRobot ? /\.urdf$/i.test(it.path) : isMesh(it.path)));
  const isNeeded = (/** @type {Dropped} */ { path }) => !/\.(png|jpe?g|webp|ktx2)$/i.test(path);
  return dropped
    .filter(standsAlone)
    .toSorted((a, b) => (a.path.includes("/") ? a.path.localeCompare(b.path) : 0))
    .map((it) => ({ file: it.file, companions: (companions.get(it) ?? []).filter(isNeeded) }));
}
