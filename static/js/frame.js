// A form above a result. The address holds the whole state: the form and the links only change parts of it.

import { closePanel, onLink } from "./base.js";
import { byId } from "./elements.js";

const form = byId("options");
const result = byId("result");
let wanted = new URL(location); // The latest that was asked for, which may not have arrived yet.
const outdated = new Set(); // Parameters that the next request leaves out.

// Shows the result at this address. It gives false if the request fails, or a later one overtakes it.
function go(address) {
  wanted = new URL(address, location);
  return htmx.ajax("get", wanted.pathname + wanted.search, { source: result, target: result }).then(() => true, () => false);
}

function changed(names, valuesOf) {
  const address = new URL(wanted);
  for (const name of new Set(names)) {
    address.searchParams.delete(name);
    for (const value of valuesOf(name)) address.searchParams.append(name, value);
  }
  return address;
}

// An empty value says that a box is not ticked.
function withForm() {
  const data = new FormData(form);
  const shown = [...form.elements].map((field) => field.name).filter(Boolean);
  return changed([...shown, ...outdated, "page"], (name) => {
    if (!shown.includes(name)) return [];
    return data.has(name) && !outdated.has(name) ? data.getAll(name) : [""];
  });
}

// A link was made for the result on screen, so only what it changes in that is taken from it.
function withLink({ href }) {
  const [from, to] = [location, href].map((each) => new URL(each).searchParams);
  const differs = (name) => String(from.getAll(name)) !== String(to.getAll(name));
  return changed([...from.keys(), ...to.keys()].filter(differs), (name) => to.getAll(name));
}

// Pressing a link ends the typing in a field. Nothing may move until the button comes up.
let pressed = null;
addEventListener("pointerdown", ({ target }) => {
  if (target.closest("select")) return; // Its menu swallows the release.
  const ended = new AbortController();
  pressed = new Promise((resolve) => {
    const release = () => { ended.abort(); setTimeout(() => { pressed = null; resolve(target); }); };
    for (const end of ["pointerup", "pointercancel", "keydown"]) addEventListener(end, release, { signal: ended.signal });
  });
}, true);

let pending = false;
export async function apply() {
  if (pending) return; // Enter both changes a field and submits.
  pending = true;
  const clicked = await (pressed ?? new Promise((resolve) => { setTimeout(resolve); }));
  pending = false;
  if (!clicked?.closest("a[data-panel], #panel")) closePanel();
  go(withForm());
  outdated.clear();
}

// Some of the form's fields stand in the result. A field names in data-resets what its change outdates.
document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  outdated.delete(target.name);
  for (const name of target.dataset.resets?.split(" ") ?? []) {
    outdated.add(name);
    if (form.elements[name]?.type === "text") form.elements[name].value = "";
  }
});
document.addEventListener("change", ({ target }) => target.form === form && target.type !== "search" && apply());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  apply();
});

// A link with data-view changes only what the form does not show, such as the page.
onLink("a[data-view]", async (link) => {
  if (await go(withLink(link)) && link.dataset.view === "top") scrollTo(0, 0);
});

result.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== result || !detail.shouldSwap) return;
  wanted = new URL(detail.xhr.getResponseHeader("HX-Push-Url") ?? wanted, location);
});
// Asking for the same again is no step to go Back over.
document.addEventListener("htmx:beforeHistoryUpdate", ({ detail }) => {
  if (new URL(detail.history.path, location).href === location.href) detail.history.type = "replace";
});
