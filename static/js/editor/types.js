// The list of types, each with its headings and rules.

import { byId, counted, fill, h } from "../elements.js";
import { mistakeList } from "./mistakes.js";
import { field, iconButton, source } from "./parts.js";
import { preview } from "./preview.js";
import { firstRule, gloss, ruleForm, step, tagNames } from "./rule_form.js";
import { change, newType, on, state } from "./state.js";

const types = () => state.draft.types;
// A grammar of plain rules is shown whole. One with long rules opens a type at a time.
const simple = types().every((type) => type.rules.every((rule) => rule.length < 60)) && !state.draft.definitions.length;
const unfolded = new WeakMap();
let current = { type: null, rule: null, headings: false };

const isOpen = (type) => unfolded.get(type) ?? simple;

export function previewCurrent() {
  preview(() => {
    const { type, rule } = current;
    if (!types().includes(type) || !type.rules.length) return null;
    const whole = type.rules[rule] === undefined;
    const title = `${type.label || type.key}, ${whole ? "all rules" : `rule ${rule + 1}`}`;
    return { title, symmetric: type.symmetric, rules: whole ? type.rules : [type.rules[rule]] };
  });
}

function select(type, rule = null, headings = false) {
  current = { type, rule, headings };
  unfolded.set(type, true);
  draw();
  document.querySelector(".rule.open")?.scrollIntoView({ block: "nearest" });
  previewCurrent();
}

export function reveal(at, rule = null, headings = false) {
  select(types()[at], rule, headings);
  byId(rule === null ? `type-${at}` : `rule-${at}-${rule}`).focus();
}

// Buttons that move or remove one item of a list. The focus follows the item.
function controls(list, at, what, id, moved = () => {}) {
  const move = (by, name) => iconButton(by < 0 ? "↑" : "↓", `Move ${what} ${name}`, {
    id: `${id(at)}-${name}`,
    disabled: !(at + by in list),
    onclick() {
      change(() => { list.splice(at + by, 0, ...list.splice(at, 1)); moved(at + by); });
      const again = byId(`${id(at + by)}-${name}`);
      (again.disabled ? byId(id(at + by)) : again).focus();
    },
  });
  const remove = () => {
    change(() => { list.splice(at, 1); moved(null); });
    (byId(id(at)) ?? byId(id(at - 1)) ?? byId("add-type")).focus();
  };
  return h("span.controls", {}, move(-1, "up"), move(1, "down"), iconButton("✕", `Remove ${what}`, { onclick: remove }));
}

function ruleSummary(text) {
  const edge = state.plain.get(text);
  if (!edge) return source(text.trim() ? text : "(empty)");
  return h("span.plain", { title: text },
    h("span", {}, tagNames(edge.base_tags)), h("code.step", {}, step(edge)), h("span", {}, tagNames(edge.collocate_tags)),
    h("small", {}, [...new Set(edge.labels.map(gloss))].join(", or ")));
}

function ruleRow(type, at, index) {
  const open = current.type === type && current.rule === index;
  const read = () => type.rules[index];
  const mistakes = mistakeList((mistake) => mistake.type === at && mistake.rule === index, read);
  const main = h("button.main", { id: `rule-${at}-${index}`, ariaExpanded: String(open), onclick: () => select(type, open ? null : index) }, ruleSummary(read()));
  const write = (text) => {
    change(() => { type.rules[index] = text; }, main);
    fill(main, ruleSummary(text));
  };
  const moved = (to) => { if (current.type === type) current.rule = open ? to : null; };
  return h(`div.rule.${open ? "open" : ""}`, {},
    h("div.line", {}, main, controls(type.rules, index, `rule ${index + 1}`, (place) => `rule-${at}-${place}`, moved)),
    open ? ruleForm(read, write, mistakes) : mistakes);
}

function headingsForm(type, renamed) {
  const input = (name, placeholder) => h("input", {
    id: `type-${name}`, type: "text", value: type[name], placeholder, dir: "auto", maxLength: 200,
    oninput({ target }) { change(() => { type[name] = target.value; }, target); renamed(); },
  });
  // Until the user names a key, the server finds a free one when it saves.
  const keyInput = Object.assign(input("key", "Follows from the label"), {
    value: type.provisional ? "" : type.key,
    oninput({ target }) {
      const provisional = !target.value.trim();
      change(() => Object.assign(type, { provisional, key: provisional ? newType("new").key : target.value }), target);
      renamed();
    },
  });
  const onchange = ({ target }) => change(() => { type.symmetric = target.checked; }, target);
  return h("div.headings", {},
    field("Label", input("label", "verb + object")),
    field("Key: types with one key share their decisions", keyInput),
    field("Heading in the base's sketch", input("base_label", "Follows from the label")),
    field("Heading in the collocate's sketch", input("collocate_label", "Follows from the label")),
    h("p.helptext", {}, "In a heading, ~ stands for the word that was looked up, and {} for the preposition: “verbs with ~ as object”."),
    h("label", {}, h("input", { type: "checkbox", checked: type.symmetric, onchange }), " Either word is the base, as in “salt and pepper”"));
}

function typeCard(type, at) {
  const open = isOpen(type);
  const headings = current.type === type && current.headings;
  const main = h("button.main", {
    id: `type-${at}`,
    ariaExpanded: String(open),
    onclick() {
      // The first click on an open type previews it, and the next folds it.
      if (!open || current.type !== type || current.rule !== null) return select(type);
      unfolded.set(type, false);
      return draw();
    },
  });
  const title = () => fill(main, h("b", {}, h("bdi", {}, type.label || type.key)), !type.provisional && h("span.badge", {}, type.key), !open && h("small", {}, counted(type.rules.length, "rule")));
  title();
  const addRule = () => {
    change(() => type.rules.push(firstRule()));
    reveal(at, type.rules.length - 1);
  };
  const tools = controls(types(), at, `type ${type.key}`, (place) => `type-${place}`);
  if (open) {
    tools.prepend(
      h("button.quiet", { onclick: addRule }, "Add a rule"),
      h("button.quiet", { id: `headings-${at}`, ariaExpanded: String(headings), onclick: () => select(type, null, !headings) }, "Headings"));
  }
  return h("article.card.type", { ariaLabel: `Type ${type.key}` },
    h("div.line", {}, main, tools),
    mistakeList((mistake) => mistake.type === at && (mistake.rule === null || !open), ({ rule }) => type.rules[rule]),
    open && h("div.type-body", {}, headings && headingsForm(type, title), type.rules.map((_, index) => ruleRow(type, at, index))));
}

function draw() {
  fill(byId("type-list"), types().length ? types().map(typeCard) : h("p.card.empty", {}, "No types yet. Add one, or make a rule from a sentence."));
}

let drawn = state.draft;
let known = [...types()];
on("redraw", () => {
  if (drawn !== state.draft) {
    // Undoing brings new objects. What was open stays open, by its key.
    for (const type of types()) {
      const old = known.find(({ key }) => key === type.key);
      if (unfolded.has(old)) unfolded.set(type, unfolded.get(old));
      if (old && old === current.type) current.type = type;
    }
  }
  [drawn, known] = [state.draft, [...types()]];
  draw();
});

byId("add-type").addEventListener("click", () => {
  change(() => types().push({ ...newType("new", "", [firstRule()]), provisional: true }));
  select(types().at(-1), 0, true);
  byId("type-label").focus();
});

// Offers to put a proposed rule into a new type, or into one that splits as the rule does.
export function addingControls(proposal, added) {
  const fitting = types().filter((type) => !type.rules.length || state.split.includes(type.key) === proposal.split);
  const target = h("select", { ariaLabel: "Type for this rule" },
    new Option("as a new type", ""), fitting.map((type) => new Option(`to ${type.label || type.key}`, types().indexOf(type))));
  const onclick = () => {
    const at = target.value ? Number(target.value) : types().length;
    change(() => {
      if (!target.value) types().push(newType(proposal.key, proposal.label, []));
      if (!types()[at].rules.includes(proposal.rule)) types()[at].rules.push(proposal.rule);
    });
    added(at, types()[at].rules.indexOf(proposal.rule));
  };
  return h("div.toolbar", {}, h("button.add", { onclick }, "Add"), target);
}

draw();
