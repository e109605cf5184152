// Restricts the database to texts by their metadata.

import { byId, counted, fill, h, number } from "../elements.js";
import { api, latest, start } from "./parts.js";
import { change, on, state } from "./state.js";

const fields = new Map(start.fields.map((field) => [field.key, field]));
const where = () => state.draft.where;
const chosen = (key) => (Object.hasOwn(where(), key) ? where()[key] : []);
const empty = new Set(); // Conditions that are shown but have no value yet.

function set(key, values) {
  empty.add(key);
  change((draft) => {
    const others = Object.entries(draft.where).filter(([other]) => other !== key);
    draft.where = Object.fromEntries(values.length ? [...others, [key, [...new Set(values)]]] : others);
  });
}

function spelledOut(value) {
  const [from, to] = value.split("..");
  return to === undefined ? value : [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(" ");
}

function valueChips(key, at, known) {
  const texts = new Map([...chosen(key).filter((value) => !known.has(value)).map((value) => [value, null]), ...known]);
  return h("div.chips", {}, [...texts].map(([value, count], index) => h("label.chip", {},
    h("input", {
      id: `value-${at}-${index}`, type: "checkbox", checked: chosen(key).includes(value),
      onchange: ({ target }) => set(key, target.checked ? [...chosen(key), value] : chosen(key).filter((other) => other !== value)),
    }),
    " ", h("bdi", {}, count ? value : spelledOut(value)), " ", count && h("small", {}, number(count)))));
}

// What is typed counts as soon as the form is left, so that nothing is lost for want of a click.
function typedValue(key, id, inputs, value) {
  const commit = () => {
    const text = value(...inputs.map(([, input]) => input.value.trim()));
    for (const [, input] of inputs) input.value = "";
    if (text) set(key, [...chosen(key), text]);
  };
  const form = h("form.toolbar", { onsubmit(event) { event.preventDefault(); commit(); } },
    inputs.map(([label, input], at) => h("label", {}, label, Object.assign(input, { id: `${id}-${at}` }))), h("button", { id }, "Add"));
  form.addEventListener("focusout", ({ relatedTarget }) => form.contains(relatedTarget) || setTimeout(commit));
  return form;
}

function condition(key, at) {
  const { values = [], distinct = 0 } = fields.get(key) ?? {};
  const ordered = values.length > 0 && values.every(([value]) => /^-?\d/.test(value ?? ""));
  const known = new Map(values.filter(([value]) => value));
  const sorted = ordered ? [...known].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })) : [...known];
  const input = (placeholder = "") => h("input", { type: "text", placeholder, maxLength: 200 });
  const range = [["from", input(ordered ? sorted[0][0] : "")], ["to", input(ordered ? sorted.at(-1)[0] : "")]];
  const remove = () => { set(key, []); empty.delete(key); draw(); byId("add-condition")?.focus(); };
  return h("fieldset.condition", { ariaLabel: key },
    h("div.row.spread", {}, h("h3", {}, h("bdi", {}, key)), h("button.quiet.small", { onclick: remove }, "Remove this condition")),
    valueChips(key, at, new Map(sorted)),
    distinct > values.length && [
      h("small", {}, `These are the commonest of ${number(distinct)} values.`),
      typedValue(key, `other-${at}`, [["another value", input()]], (value) => value),
    ],
    (ordered || values.some(([value]) => /^\d/.test(value ?? ""))) && typedValue(key, `range-${at}`, range, (from, to) => (from || to) && `${from}..${to}`));
}

function draw() {
  const keys = [...new Set([...Object.keys(where()), ...empty])].sort();
  const unused = start.fields.filter(({ key }) => !keys.includes(key));
  const onchange = ({ target }) => { empty.add(target.value); draw(); };
  fill(byId("conditions"), keys.map(condition),
    unused.length > 0 && h("div", {}, h("select", { id: "add-condition", ariaLabel: "Add a condition", onchange },
      new Option("Add a condition…", ""), unused.map(({ key, distinct }) => new Option(`${key} (${counted(distinct, "value")})`, key)))),
    !fields.size && h("p", {}, "These texts have no metadata, such as a genre or a year."));
  byId("skip-repeats").checked = state.draft.skip_repeats;
}

export const countTexts = latest(async (wanted) => {
  const line = await api("POST", "/drafts/selection", { where: where() }).then(
    ({ texts, tokens, of_texts: all }) => (texts
      ? [h("b", {}, `${number(texts)} of ${counted(all, "text")}`), `, with ${counted(tokens, "token")}.`]
      : h("span.errorlist", {}, "No text meets all these conditions. Widen or remove one.")),
    (error) => h("span.errorlist", {}, error.message));
  if (wanted()) fill(byId("selection"), line);
}, 0);

byId("skip-repeats").addEventListener("change", ({ target }) => change((draft) => { draft.skip_repeats = target.checked; }));
on("redraw", () => {
  draw();
  if (!byId("selection").closest("[hidden]")) countTexts();
});
draw();
