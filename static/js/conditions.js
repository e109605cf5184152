// Choosing texts by their metadata, for a database or a slice. A filter maps each field to its chosen values.

import { byId, counted, fill, h, number } from "./elements.js";

function spelledOut(value) {
  const [from, to] = value.split("..");
  return to === undefined ? value : [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(" ");
}

// Gives a function that draws the conditions of `filter()` in `element`. `store` gets each new filter.
// The fields in `opened` are shown though they have no value yet.
export function conditions(element, fields, filter, store, opened = []) {
  const empty = new Set(opened);
  const chosen = (key) => (Object.hasOwn(filter(), key) ? filter()[key] : []);

  function set(key, values) {
    empty.add(key);
    const others = Object.entries(filter()).filter(([other]) => other !== key);
    store(Object.fromEntries(values.length ? [...others, [key, [...new Set(values)]]] : others));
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
    const { values = [], distinct = 0, span = [] } = fields.find((field) => field.key === key) ?? {};
    const known = values.filter(([value]) => value);
    if (span.length) known.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const input = (placeholder = "") => h("input", { type: "text", placeholder, maxLength: 200 });
    const range = [["from", input(span[0])], ["to", input(span[1])]];
    const remove = () => { set(key, []); empty.delete(key); draw(); byId("add-condition")?.focus(); };
    return h("fieldset.condition", { ariaLabel: key },
      h("div.row.spread", {}, h("h3", {}, h("bdi", {}, key)), h("button.quiet.small", { type: "button", onclick: remove }, "Remove this condition")),
      valueChips(key, at, new Map(known)),
      distinct > values.length && [
        h("small", {}, `These are the commonest of ${number(distinct)} values.`),
        typedValue(key, `other-${at}`, [["another value", input()]], (value) => value),
      ],
      (span.length > 0 || known.some(([value]) => /^\d/.test(value))) && typedValue(key, `range-${at}`, range, (from, to) => (from || to) && `${from}..${to}`));
  }

  function draw() {
    const keys = [...new Set([...Object.keys(filter()), ...empty])].sort();
    const unused = fields.filter(({ key }) => !keys.includes(key));
    const onchange = ({ target }) => { empty.add(target.value); draw(); };
    fill(element, keys.map(condition),
      unused.length > 0 && h("div", {}, h("select", { id: "add-condition", ariaLabel: "Add a condition", onchange },
        new Option("Add a condition…", ""), unused.map(({ key, distinct }) => new Option(`${key} (${counted(distinct, "value")})`, key)))),
      !fields.length && h("p", {}, "These texts have no metadata, such as a genre or a year."));
  }
  return draw;
}

// What to say once the server has counted the texts that pass.
export const selectionLine = (answer) => answer.then(
  ({ texts, tokens, of_texts: all }) => (texts
    ? [h("b", {}, `${number(texts)} of ${counted(all, "text")}`), `, with ${counted(tokens, "token")}.`]
    : h("span.errorlist", {}, "No text meets all these conditions. Widen or remove one.")),
  (error) => h("span.errorlist", {}, error.message));
