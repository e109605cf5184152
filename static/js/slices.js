// The button that chooses a query's texts. Its hidden fields hold conditions, or the name of a saved slice.

import { conditions, selectionLine } from "./conditions.js";
import { alertUser, byId, fill, h, showDialog } from "./elements.js";
import { apply } from "./frame.js";
import { call } from "./requests.js";

const OPENED_FIELDS = 3;
const MOST_OPENED_VALUES = 40;
const form = byId("options");
const { against } = form.elements;
const NOTHING = against?.querySelector('[value=""]').text;

const isOther = (control) => control.dataset.name === "against_where";
const corpusOf = (control) => (isOther(control) && against.value.split("/")[0]) || control.dataset.corpus;
const valuesOf = (control) => [...control.querySelectorAll("input")].map(({ value }) => value).filter(Boolean);

function hold(control, values) {
  for (const input of control.querySelectorAll("input")) input.remove();
  control.append(...(values.length ? values : [""]).map((value) => h("input", { type: "hidden", name: control.dataset.name, value })));
  control.classList.toggle("chosen", values.length > 0);
  control.querySelector("bdi").textContent = values.join(", ") || (isOther(control) && !against.value ? control.dataset.alone : "all texts");
  if (isOther(control)) against.querySelector('[value=""]').text = values.length ? "the same database" : NOTHING;
  else for (const tab of document.querySelectorAll("a[data-sliced]")) tab.search = new URLSearchParams(values.map((value) => ["where", value]));
}

function choose(control, values) {
  hold(control, values);
  control.querySelector("input").dispatchEvent(new Event("input", { bubbles: true }));
  apply();
}

function filterOf(values, saved) {
  const typed = new Map();
  for (const [key, value] of values.filter((each) => each.includes("=")).map((each) => each.split(/\s*=\s*(.*)/s))) {
    typed.set(key, [...typed.get(key) ?? [], value]);
  }
  const named = saved.filter(({ name }) => values.includes(name)).flatMap(({ where }) => Object.entries(where));
  return Object.fromEntries([...named, ...typed]);
}

async function open(control) {
  const api = control.dataset.api.replace(/[^/]*$/, encodeURIComponent(corpusOf(control)));
  const [fields, saved] = await Promise.all([call("GET", `${api}/fields`), call("GET", `${api}/slices`)]);
  const before = valuesOf(control);
  const named = before.length === 1 && saved.find(({ name }) => name === before[0]);
  const first = filterOf(before, saved);
  let filter = first;

  const [list, line] = [h("div.stack"), h("p", { role: "status" })];
  const telling = fields.filter(({ distinct, span }) => distinct > 1 && (span.length || distinct <= MOST_OPENED_VALUES));
  const opened = telling.sort((a, b) => b.texts - a.texts || a.distinct - b.distinct).slice(0, before.length ? 0 : OPENED_FIELDS);
  const draw = conditions(list, fields, () => filter, show, opened.map(({ key }) => key));
  async function show(where) {
    filter = where;
    draw();
    const counted = await selectionLine(call("POST", `${api}/drafts/selection`, { where }));
    if (filter === where) fill(line, counted);
  }

  const close = (values) => { dialog.close(); choose(control, values); };
  const button = (label, onclick, kind = "") => h(`button.${kind}`, { type: "button", onclick }, label);
  const typed = () => Object.entries(filter).flatMap(([key, values]) => values.map((value) => `${key}=${value}`));
  const change = (request, values) => request.then(() => close(values), (error) => fill(line, h("span.errorlist", {}, error.message)));
  const addressOf = (name) => `${api}/slices/${encodeURIComponent(name)}`;
  const name = h("input", { type: "text", value: named?.name ?? "", ariaLabel: "Name of the slice", placeholder: "Name", maxLength: 80, dir: "auto" });
  function save(event) {
    event.preventDefault();
    const wanted = name.value.trim().replace(/\s+/g, " ");
    change(call("PUT", addressOf(wanted), { where: filter, revision: wanted === named?.name ? named.revision : "" }), [wanted]);
  }
  const remove = () => change(call("DELETE", `${addressOf(named.name)}?revision=${named.revision}`), typed());

  const dialog = showDialog("Choose texts",
    h("h2", {}, "Choose texts"),
    saved.length > 0 && h("div.chips", { role: "group", ariaLabel: "Saved slices" }, h("span.muted.small", {}, "Saved"),
      saved.map((each) => Object.assign(button(h("bdi", {}, each.name), () => close([each.name]), "chip"), { ariaCurrent: String(each === named) }))),
    list,
    h("footer.stack", {}, line, h("div.row.spread", {},
      h("div.row", {}, button("Apply", () => close(filter === first ? before : typed()), "primary"), button("Cancel", () => dialog.close())),
      "editor" in form.dataset && corpusOf(control) === control.dataset.corpus && h("form.row", { onsubmit: save },
        Object.assign(name, { required: true, pattern: "[^\\/\\\\~=]*[^\\/\\\\~=. ][^\\/\\\\~=]*", title: "A name without / \\ ~ =" }),
        h("button", {}, "Save"), named && button("Delete", remove, "quiet")))));
  dialog.classList.add("slicing");
  show(filter);
}

for (const control of document.querySelectorAll(".slice")) {
  const [opener, clearer] = control.querySelectorAll("button");
  opener.onclick = () => document.querySelector(".slicing") || open(control).catch((error) => alertUser(error.message));
  clearer.onclick = () => { choose(control, []); opener.focus(); };
  hold(control, valuesOf(control));
  // Another corpus has other fields.
  let corpus = corpusOf(control);
  if (isOther(control)) against.addEventListener("input", () => {
    hold(control, corpus === corpusOf(control) ? valuesOf(control) : []);
    corpus = corpusOf(control);
  });
}
