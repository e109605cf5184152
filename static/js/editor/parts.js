// Elements and requests that all parts of the editor use.

import { alertUser } from "../elements.js";
import { csrfToken } from "../requests.js";

export const start = JSON.parse(document.getElementById("start").textContent);
export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

const present = (children) => children.flat(Infinity).filter((child) => child || child === "");

// h("p.small.muted", {title: "…"}, "text"). Strings always become text, never markup.
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  return Object.assign(element, properties);
}

// Draws anew. What had the focus gets it back, by its id.
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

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

const json = (response) => response.json().catch(() => ({ detail: "Something went wrong on the server. Try again." }));

async function send(method, path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  const response = await fetch(start.api + path, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("Collex does not answer. Check that it is still running.");
  });
  if (response.ok) return response;
  const { detail, current } = await json(response);
  throw Object.assign(new Error(detail), { status: response.status, current });
}

export const call = async (method, path, body) => json(await send(method, path, body));

// An unsaved draft has no address that a link could lead to.
export function downloadMenu(name, path, draft) {
  async function download(kind) {
    const href = URL.createObjectURL(await (await send("POST", `${path}?download=${kind}`, draft)).blob());
    h("a", { href, download: `${name}.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const item = (label, kind) => h("button", { onclick: () => download(kind).catch((error) => alertUser(error.message)) }, label);
  return h("details.menu.small", {}, h("summary", {}, "Download"), h("div.menu-items", {}, item("CSV", "csv"), item("Excel", "xlsx")));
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
