// A form above a result. The address holds the whole state: the form and the links only change parts of it.

import { closePanel } from "./base.js";
import { byId } from "./elements.js";

const form = byId("options");
const result = byId("result");
let wanted = new URL(location); // The latest that was asked for, which may not have arrived yet.

export function go(address) {
  wanted = new URL(address, location);
  return htmx.ajax("get", wanted.pathname + wanted.search, { source: result, target: result });
}

function withForm() {
  const address = new URL(wanted);
  const data = new FormData(form);
  for (const name of new Set([...form.elements].map((field) => field.name).filter(Boolean))) {
    address.searchParams.delete(name);
    for (const value of data.has(name) ? data.getAll(name) : [""]) address.searchParams.append(name, value);
  }
  address.searchParams.delete("page");
  return address;
}

// A field names in data-resets what makes no sense once it has changed.
function reset(field) {
  for (const name of field.dataset.resets?.split(" ") ?? []) {
    wanted.searchParams.delete(name);
    if (form.elements[name]) form.elements[name].value = "";
  }
}

// Pressing a link ends the typing in a field. The link must still be there when the button comes up.
let released = Promise.resolve();
addEventListener("pointerdown", ({ target }) => {
  if (target.closest("select, option")) return; // Its menu swallows the release.
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel", "keydown"]) addEventListener(end, () => setTimeout(resolve), { once: true });
  });
}, true);

let pending = false;
async function apply() {
  if (pending) return;
  pending = true;
  closePanel();
  await released;
  await new Promise((resolve) => { setTimeout(resolve); }); // Enter both changes a field and submits.
  pending = false;
  go(withForm());
}

// Some of the form's fields stand in the result.
document.addEventListener("input", ({ target }) => target.form === form && reset(target));
document.addEventListener("change", ({ target }) => target.form === form && target.type !== "search" && apply());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  apply();
});

// A link with data-view changes only what the form does not show, such as the page.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-view]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await go(link.href);
  if (link.dataset.view === "top") scrollTo(0, 0);
});

document.addEventListener("htmx:pushedIntoHistory", () => { wanted = new URL(location); });
