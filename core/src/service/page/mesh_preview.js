// Reads a mesh file well enough to draw it. The function reads it exactly, and reports any damage.
/* exported previewMesh */

/** @typedef {{vertices: unknown[][], faces: number[][]}} Preview */

/**
 * @param {any} mesh the argument: arrays or a file
 * @returns {Preview}
 */
function previewMesh(mesh) {
  if (mesh.vertices)
    return { vertices: mesh.vertices, faces: mesh.triangles.map((/** @type {unknown[]} */ it) => it.map(Number)) };
  /** @type {Record<string, (file: string) => Preview>} */
  const readers = { obj: previewObj, stl: previewStl, off: previewOff, ply: previewPly };
  // A binary file is a string with one character for each byte.
  return readers[mesh.format.toLowerCase()]((mesh.text ?? atob(mesh.base64)).replace(/^(\ufeff|\xef\xbb\xbf)/, ""));
}

/** @param {string} text */
function wordsByLine(text) {
  const lines = text
    .toLowerCase()
    .replace(/\\\r?\n/g, " ")
    .split(/[\r\n]+/);
  return lines
    .map((line) => line.split("#")[0].trim())
    .filter(Boolean)
    .map((line) => line.split(/\s+/));
}

/** @param {string} file */
function bytesOf(file) {
  const bytes = new DataView(new ArrayBuffer(file.length));
  for (let at = 0; at < file.length; at++) bytes.setUint8(at, file.charCodeAt(at));
  return bytes;
}

/** @param {string} file */
function previewObj(file) {
  /** @type {Preview} */
  const { vertices, faces } = { vertices: [], faces: [] };
  for (const [keyword, ...words] of wordsByLine(file)) {
    if (keyword === "v") vertices.push(words);
    if (keyword === "f")
      faces.push(words.map((word) => parseInt(word)).map((at) => (at < 0 ? vertices.length + at : at - 1)));
  }
  return { vertices, faces };
}

/** @param {string} file */
function previewStl(file) {
  /** @type {unknown[][]} */
  let vertices = [];
  if (file.slice(0, 134).includes("\0")) {
    const bytes = bytesOf(file);
    for (let facet = 84; facet + 50 <= file.length; facet += 50) {
      for (const corner of [12, 24, 36])
        vertices.push([0, 4, 8].map((axis) => bytes.getFloat32(facet + corner + axis, true)));
    }
  } else {
    vertices = Array.from(file.matchAll(/vertex\s+(\S+)\s+(\S+)\s+(\S+)/gi), (match) => match.slice(1));
  }
  return {
    vertices,
    faces: Array.from({ length: vertices.length / 3 }, (_, face) => [0, 1, 2].map((k) => 3 * face + k)),
  };
}

/** @param {string} file */
function previewOff(file) {
  const [counts, ...rows] = wordsByLine(file.replace(/^\s*[a-z]*off/im, ""));
  const [vertexCount, faceCount] = counts.map(Number);
  const faces = rows
    .slice(vertexCount, vertexCount + faceCount)
    .map(([count, ...rest]) => rest.slice(0, Number(count)).map(Number));
  return { vertices: rows.slice(0, vertexCount), faces };
}

/**
 * A function that reads the next value of a PLY file's data, given its type.
 * @param {string} data
 * @param {string} encoding
 * @returns {(type: string) => unknown}
 */
function plyValues(data, encoding) {
  let at = 0;
  if (encoding === "ascii") {
    const words = data.trim().split(/\s+/);
    return () => {
      if (at === words.length) throw new RangeError("the file ends early");
      return words[at++];
    };
  }
  const [bytes, little] = [bytesOf(data), encoding.includes("little")];
  return (type) => {
    const size = /char|8/.test(type) ? 1 : /short|16/.test(type) ? 2 : /double|64/.test(type) ? 8 : 4;
    const start = (at += size) - size;
    if (/float|double/.test(type))
      return size === 4 ? bytes.getFloat32(start, little) : bytes.getFloat64(start, little);
    let bits = 0n;
    for (let byte = 0; byte < size; byte++)
      bits = (bits << 8n) | BigInt(bytes.getUint8(little ? at - 1 - byte : start + byte));
    return type.startsWith("u") ? bits : BigInt.asIntN(8 * size, bits);
  };
}

/** @param {string} file */
function previewPly(file) {
  const [header] = /^[^]*?^end_header[ \t]*\r?\n/im.exec(file) ?? [""];
  const lines = wordsByLine(header);
  const next = plyValues(file.slice(header.length), lines.find(([keyword]) => keyword === "format")?.[1] ?? "");
  /** @type {{name: string, count: number, properties: string[][]}[]} */
  const elements = [];
  for (const [keyword, ...words] of lines) {
    if (keyword === "element") elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    if (keyword === "property") elements.at(-1)?.properties.push(words);
  }
  /** @type {Preview} */
  const { vertices, faces } = { vertices: [], faces: [] };
  for (const { name, count, properties } of elements.filter((element) => element.properties.length > 0)) {
    for (let index = 0; index < count; index++) {
      /** @type {Record<string, any>} */
      const record = {};
      for (const [type, ...rest] of properties) {
        if (type === "list")
          record[rest[2]] = Array.from({ length: Number(next(rest[0])) }, () => Number(next(rest[1])));
        else record[rest[0]] = next(type);
      }
      if (name === "vertex") vertices.push([record.x, record.y, record.z]);
      if (name === "face") faces.push(record.vertex_indices ?? record.vertex_index);
    }
  }
  return { vertices, faces };
}
