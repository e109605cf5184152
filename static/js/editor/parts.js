// Elements and requests that all parts of the editor use.

import { alertUser, byId, h, saveFile } from "../elements.js";
import { call, send } from "../requests.js";

export const start = JSON.parse(byId("start").textContent);

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
export const word = (text) => h("bdi.word", { lang: start.language }, text);
export const iconButton = (sign, label, properties) => h("button.quiet", { title: label, ariaLabel: label, ...properties }, sign);

// In a description, the dependent stands between asterisks.
export const described = (text) => text.split("*").map((piece, at) => (at % 2 ? h("b", {}, piece) : piece));

export function example({ text, marks }, roles = ["base", "collocate"]) {
  const letters = [...text];
  const pieces = [];
  let done = 0;
  for (const [from, to, role] of marks.map((mark, at) => [...mark, roles[at]]).sort((a, b) => a[0] - b[0])) {
    if (from < done) continue; // Two words that are written as one.
    pieces.push(letters.slice(done, from).join(""), h(`mark.${role}`, {}, letters.slice(from, to).join("")));
    done = to;
  }
  return h("span.word", { lang: start.language }, pieces, letters.slice(done).join(""));
}

// Names stand out and conditions recede, so that a long rule shows its path.
export function source(text) {
  let depth = 0;
  return h("code.source", {}, text.split(/(@[\p{L}\d_-]+|[[\]])/u).map((piece) => {
    if (piece === "[") depth += 1;
    const kind = depth > 0 ? "conditions" : piece.startsWith("@") && "name";
    if (piece === "]") depth -= 1;
    return kind ? h(`span.${kind}`, {}, piece) : piece;
  }));
}

export const api = (method, path, body) => call(method, start.api + path, body);

// An unsaved draft has no address that a link could lead to.
export function downloadMenu(name, path, draft) {
  const download = async (kind) => saveFile(`${name}.${kind}`, await (await send("POST", `${start.api}${path}?download=${kind}`, draft)).blob());
  const item = (label, kind) => h("button", { onclick: () => download(kind).catch((error) => alertUser(error.message)) }, label);
  return h("details.menu.small", {}, h("summary", {}, "Download"), h("div.menu-items", {}, item("For Excel", "xlsx"), item("As CSV", "csv")));
}

// Runs `work` a moment after the last wish for it, one run at a time, so that typing never floods the server.
// `work` gets a function that tells whether its answer is still wanted.
export function latest(work, delay = 150) {
  let wishes = 0;
  let running = Promise.resolve();
  return () => {
    const wish = ++wishes;
    const wanted = () => wish === wishes;
    setTimeout(() => {
      running = running.then(() => wanted() && work(wanted)).catch(reportError);
    }, delay);
  };
}
