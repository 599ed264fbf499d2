// Hands files to the user.
import { Refusal, post } from "page/calls.js";
import { button, make } from "page/dom.js";
import { formatJson } from "page/json.js";
import { describeRepairs } from "page/words.js";

/** @import { Files } from "page/files.js" */
/** @import { Part } from "page/shelf.js" */
/** @import { Result } from "page/types.js" */

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/**
 * Without its folder and its extension.
 * @param {string | undefined} name
 */
export function fileStem(name) {
  return name?.replace(/^.*[/\\]|\.[^.]*$/g, "") || "mesh";
}

/**
 * Controls that download a part repaired, and a line that says whether that file is sound.
 * @param {Part} part
 * @param {Files} files
 */
export function mendedFileControls(part, files) {
  const outcome = make("span", { id: "mended", role: "status" });
  const formats = ["stl", "3mf", "obj", "ply"].map((value) => make("option", { value }, value.toUpperCase()));
  const chooser = make("select", { "aria-label": "Download as" }, ...formats);
  chooser.value = /\.(3mf|obj|ply)$/i.exec(part.name)?.[1].toLowerCase() ?? "stl";
  const unites = make("input", { type: "checkbox", checked: "" });
  const save = async () => {
    const format = chooser.value;
    const name = `${fileStem(part.name)}-mended.${format}`;
    // A placement is a trial, and no part of the part.
    const [scale, rotate, translate, transform] = Array(4).fill(undefined);
    const mesh = { ...part.mesh, scale, rotate, translate, transform, repair: true, union: unites.checked };
    const text = formatJson({ mesh, format, floats: "decimal" });
    outcome.textContent = "Mending…";
    try {
      const answer = await post("call/export_mesh", await files.body(text), new AbortController().signal);
      const result = /** @type {Result} */ (answer);
      const { base64 = "", sound, summary, repairs } = result;
      download(name, bytesOf(base64));
      const verdict = sound ? "is sound: closed, and with no faces that cross." : `is not sound. ${summary}`;
      outcome.textContent = `${name} ${verdict} ${repairs ? describeRepairs({ ...result, repairs }, part) : ""}`;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome.textContent = `No file was made. ${error.message}`;
    }
  };
  const controls = [button("Download it mended", save), chooser, make("label", {}, unites, "without overlaps")];
  return [make("div", { class: "actions" }, ...controls), outcome];
}
