// Correcting a word's senses: on its sketch, in its entry and beside its sentences.

import { byId, fill, h, showDialog } from "../elements.js";
import { change, refresh } from "./forms.js";
import { current, KEYS, rows, step } from "./keyboard.js";
import { announce, call, inTurn } from "./saving.js";
import { remember } from "./undo.js";

const DOING = { name: "naming the senses", merge: "merging two senses", split: "splitting a sense", discard: "discarding a sense" };
const holder = () => document.querySelector("#result [data-senses]");

// `from` has the senses that the user saw. The revision moves on with the user's own edits.
const successors = new Map();

function edit(fields, { from = holder(), label = DOING[fields.action], was, done, undone } = {}) {
  const { labels, ...seen } = JSON.parse(from.dataset.senses);
  return change(async () => {
    const revision = successors.get(from) ?? seen.revision;
    const answer = await call("POST", "senses/edits", { ...seen, ...fields, was: was?.(), revision });
    for (const each of document.querySelectorAll("[data-senses]")) if (each === from || byId("panel")?.contains(each)) successors.set(each, answer.revision);
    remember(label, () => call("DELETE", `senses/edits/${answer.id}`).then(() => { successors.clear(); undone?.(); }).finally(refresh));
    done?.();
    announce(`Done: ${label}`);
  });
}

function nameSenses(first = 1) {
  const from = holder();
  if (!from) return;
  const hints = [...document.querySelectorAll("#result [data-hint]")].map((each) => each.dataset.hint);
  const inputs = JSON.parse(from.dataset.senses).labels.map((value) => h("input", { type: "text", value, required: true, maxLength: 200, dir: "auto" }));
  if (!inputs.length) return;
  const dialog = showDialog("Name the senses",
    h("h2", {}, "Name the senses"),
    inputs.map((input, at) => h("label.field", {}, h("span", {}, `Sense ${at + 1}`), input, hints[at] && h("span.helptext", { dir: "auto" }, hints[at]))),
    h("p.small.muted", {}, "Senses that you give the same name are merged."),
    h("div.row", {}, h("button.primary", {}, "Save"), h("button", { type: "button", onclick: () => dialog.close() }, "Cancel")));
  inputs[first - 1].focus();
  inputs[first - 1].select();
  dialog.addEventListener("submit", () => edit({ action: "name", labels: inputs.map((each) => each.value) }, { from }));
}

export function moveRow(buttons, into) {
  // As the sketch shows it when the edit's turn comes.
  const shown = () => rows().find((each) => each.name === buttons.name)?.row;
  const was = () => (shown()?.matches("tr") ? Number(shown().querySelector(".fixed-in")?.textContent ?? 0) : null);
  const row = { sense: numberOf(buttons), ...buttons.candidate };
  if (buttons === current() && buttons.closest(".sense, .by-sense")) step(1); // It is about to leave.
  return edit({ action: "move", row, into }, { was, label: `moving “${buttons.label}” to sense ${into}` });
}

// Where the senses stand side by side, the row under the pointer offers the others.
const offer = h("span.to-sense", {});
const numberOf = (node) => [...document.querySelectorAll("#result [data-hint]")].indexOf(node.closest("[data-hint]")) + 1;

document.addEventListener("pointerover", ({ target }) => {
  const buttons = holder() && target.closest(".sense li, .by-sense tr")?.querySelector("decide-buttons");
  if (!buttons || buttons.row.contains(offer)) return;
  const labels = JSON.parse(holder().dataset.senses).labels.slice(0, 9);
  const button = (label, at) => h("button", { tabIndex: -1, title: `Move to ${label}`, disabled: at + 1 === numberOf(buttons), onclick: () => moveRow(buttons, at + 1) }, String(at + 1));
  fill(offer, "to", labels.map((label, at) => button(`“${label}”`, at)), Object.assign(button("a new sense", labels.length), { textContent: "new" }));
  const tools = buttons.row.querySelector(".tools");
  if (tools) tools.prepend(offer);
  else buttons.parentElement.append(offer);
});

function moveSentence(menu) {
  const { position, was } = menu.dataset;
  const from = menu.closest("[data-senses]");
  const show = (value) => { menu.value = menu.dataset.was = value; };
  const into = menu.value;
  const fields = { action: "move", position: Number(position), version: from.dataset.version, into: Number(into) };
  return edit(fields, { from, label: `moving a sentence to sense ${into}`, done: () => show(into), undone: () => show(was) })
    .then(() => show(menu.dataset.was));
}

// It tells whether the focus was on a sentence.
export function moveFocusedSentence(key) {
  const menu = document.activeElement.closest("li.line")?.querySelector(".line-sense");
  if (menu && key >= 1 && key <= menu.length) {
    menu.value = key;
    moveSentence(menu);
  }
  return Boolean(menu);
}

const bySense = () => byId("by-sense")?.click();

function pressNumber(key) {
  if (moveFocusedSentence(key)) return;
  if (!holder()) bySense(); // The numbers mean nothing until they are shown.
  else if (current()) moveRow(current(), Number(key));
}

KEYS.splice(-4, 0, [["N"], "With Shift: name the senses", () => nameSenses()]);
if (!byId("editor")) {
  KEYS.splice(-4, 0,
    [["S"], "With Shift: show the sketch by sense, or whole again", bySense],
    [[..."123456789"], "Put the row or sentence in the sense with this number. The next number starts a new sense.", pressNumber]);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-edit], [data-name-senses]");
  if (!button) return;
  button.closest("details")?.removeAttribute("open");
  if (button.dataset.edit) edit(JSON.parse(button.dataset.edit));
  else nameSenses(Number(button.dataset.nameSenses) || 1);
});
document.addEventListener("change", ({ target }) => target.matches(".line-sense") && moveSentence(target));
document.addEventListener("awaited", (event) => {
  event.preventDefault();
  inTurn(refresh);
});
