// Making elements. Strings always become text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const present = (children) => children.flat(Infinity).filter((child) => child || child === "");

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

// h("p.small.muted", {title: "…"}, "text")
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  return Object.assign(element, properties);
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

// Draws anew. What had the focus gets it back, by its id.
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

export function alertUser(message, kind = ".error") {
  const notice = h(`p.notice${kind}`, { onclick: () => notice.remove() }, message);
  fill(byId("alerts"), notice);
  setTimeout(() => notice.remove(), 10_000);
  return notice;
}

// It is gone once it is closed, as submitting does.
export function showDialog(label, ...children) {
  const dialog = h("dialog", { ariaLabel: label, onclose: () => dialog.remove() }, h("form.stack", { method: "dialog" }, children));
  document.body.appendChild(dialog).showModal();
  return dialog;
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
