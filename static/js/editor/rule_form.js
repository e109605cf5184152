// One rule, open for editing: by four menus, or as text.

import { byId, counted, fill, h, number } from "../elements.js";
import { described, example, field, iconButton, start } from "./parts.js";
import { on, state } from "./state.js";

const FIRST_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV"];
const TAGS = [...new Set([...FIRST_TAGS, ...Object.keys(start.tags)])];
const relations = new Map(start.relations.map((relation) => [relation.label, relation]));

export const tagNames = (tags) => tags.map((tag) => start.tags[tag] ?? tag).join(" or ") || "any word";
export const step = ({ labels, base_is_head: down }) => (down ? `${labels.join("|")}>` : `<${labels.join("|")}`);
const relationOf = (label) => relations.get(label.replace(/:\*$/, ""));
export const gloss = (label) => relationOf(label)?.description.split(": ")[0] ?? (label === "*" ? "any relation" : label);

function ruleText(edge) {
  const text = `${edge.base_tags.join("|") || "*"} ${step(edge)} ${edge.collocate_tags.join("|") || "*"}`;
  state.plain.set(text, structuredClone(edge));
  return text;
}

export function firstRule() {
  if (!relations.size) return "NOUN -1 ADJ";
  const labels = [relations.has("amod") ? "amod" : "*"];
  return ruleText({ base_tags: ["NOUN"], labels, base_is_head: true, collocate_tags: ["ADJ"] });
}

function tagMenu(title, edge, part, changed) {
  const summary = h("summary", { id: `menu-${part}` }, tagNames(edge[part]));
  const boxes = TAGS.map((tag) => h("input", { type: "checkbox", value: tag, checked: edge[part].includes(tag) }));
  const any = h("input", { type: "checkbox", value: "*", checked: !edge[part].length });
  const onchange = ({ target }) => {
    if (target === any) for (const box of boxes) box.checked = false;
    edge[part] = boxes.filter((box) => box.checked).map((box) => box.value);
    any.checked = !edge[part].length;
    summary.textContent = tagNames(edge[part]);
    changed();
  };
  return h("div.field", { role: "group", ariaLabel: title }, h("span", {}, title), h("details.menu", { onchange }, summary,
    h(`div.menu-items.${part === "base_tags" ? "start" : ""}`, {},
      h("label", {}, any, " any word"), boxes.map((box) => h("label", { title: box.value }, box, ` ${start.tags[box.value]}`)))));
}

function relationOptions(chosen) {
  const options = new Map();
  for (const { label, frequency } of start.relations.toSorted((a, b) => a.label.localeCompare(b.label))) {
    const main = label.split(":")[0];
    if (main !== label && !options.has(`${main}:*`)) {
      const family = start.relations.filter((each) => each.label.split(":")[0] === main);
      options.set(`${main}:*`, `${main} and all its subtypes (${number(family.reduce((sum, each) => sum + each.frequency, 0))})`);
    }
    options.set(label, `${gloss(label)} (${number(frequency)})`);
  }
  options.set("*", "any relation");
  if (!options.has(chosen)) options.set(chosen, chosen.includes("*") ? "all labels of this pattern" : "not in this corpus");
  return [...options].map(([label, text]) => new Option(`${label} – ${text}`, label, false, label === chosen));
}

function relationNote(label, { base_is_head: down }) {
  const relation = relationOf(label);
  return relation && h("p.relation-note", {},
    h("code", {}, relation.label), ` occurs ${counted(relation.frequency, "time")}. Here the ${down ? "collocate" : "base"} is `,
    described(relation.description), ".", h("br"),
    h("span.muted", {}, "From this corpus: "), h("bdi", {}, example(relation.example, down ? ["base", "collocate"] : ["collocate", "base"])));
}

function menus(edge, write) {
  const notes = h("div");
  const labels = h("div.field.relations", { role: "group", ariaLabel: "Relations" });
  const drawNotes = () => fill(notes, edge.labels.map((label) => relationNote(label, edge)));
  const changed = () => { write(ruleText(edge)); drawNotes(); };
  const relabel = (edit) => () => { edit(); drawLabels(); changed(); byId(`relation-${edge.labels.length - 1}`).focus(); };
  const drawLabels = () => fill(labels, h("span", {}, "Relation"),
    edge.labels.map((label, at) => h("div.line", {},
      h("select", { id: `relation-${at}`, ariaLabel: "Relation", onchange: ({ target }) => { edge.labels[at] = target.value; changed(); } }, relationOptions(label)),
      at > 0 && iconButton("✕", "Remove this relation", { onclick: relabel(() => edge.labels.splice(at, 1)) }))),
    h("button.quiet.small", { onclick: relabel(() => edge.labels.push(edge.labels.at(-1))) }, "or another relation"));
  drawLabels();
  drawNotes();
  const direction = h("select", { id: "direction", onchange: () => { edge.base_is_head = direction.value === "head"; changed(); } },
    new Option("base is the head", "head", false, edge.base_is_head),
    new Option("base is the dependent", "dependent", false, !edge.base_is_head));
  return [
    h("div.menus", {}, tagMenu("Base", edge, "base_tags", changed), field("Direction", direction), tagMenu("Collocate", edge, "collocate_tags", changed), labels),
    notes,
  ];
}

// The definitions that this text uses, as links to them.
function usedDefinitions(text) {
  const names = new Set([...text.matchAll(/@([\p{L}\d_-]+)/gu)].map((found) => found[1]));
  const used = state.draft.definitions.filter(({ name }) => names.has(name));
  return used.length > 0 && [h("span.muted", {}, "Uses"),
    used.map(({ name, text: title }) => h("a.chip", { href: `#definitions/${encodeURIComponent(name)}`, title }, `@${name}`))];
}

export function textForm(label, value, write) {
  const uses = h("div.chips.small", {}, usedDefinitions(value));
  const oninput = ({ target }) => { write(target.value); fill(uses, usedDefinitions(target.value)); };
  return h("div", {}, h("textarea", { ariaLabel: label, value, dir: "ltr", spellcheck: false, autocapitalize: "off", oninput }), uses);
}

let refreshModes = () => {};
on("checked", () => refreshModes());

export function ruleForm(read, write, mistakes) {
  const body = h("div.stack");
  const fitsMenus = () => {
    const edge = relations.size > 0 && state.plain.get(read());
    return Boolean(edge) && [...edge.base_tags, ...edge.collocate_tags].every((tag) => TAGS.includes(tag));
  };
  const modes = [["Menus", true], ["Text", false]].map(([name, byMenus]) => h("button", { onclick: () => show(byMenus) }, name));
  refreshModes = () => {
    modes[0].disabled = !fitsMenus();
    modes[0].title = fitsMenus() ? "" : "Menus show a single relation between two tags.";
  };
  const written = (text) => { write(text); refreshModes(); };
  function show(byMenus) {
    modes.forEach((button, at) => { button.ariaPressed = String(byMenus === (at === 0)); });
    if (byMenus) fill(body, menus(structuredClone(state.plain.get(read())), written));
    else fill(body, textForm("Rule", read(), written));
    help.hidden = byMenus;
  }
  const help = byId("language-help").content.firstElementChild.cloneNode(true);
  refreshModes();
  show(fitsMenus());
  return h("div.rule-form", {}, h("div", {}, h("span.segmented", { role: "group", ariaLabel: "Edit the rule by" }, modes)), body, mistakes, help);
}
