// The draft that is being edited, its history and its mistakes.
// Events: "change" after any edit, "redraw" when its structure has changed, "checked" when mistakes are known.

import { api, latest, start } from "./parts.js";

const UNDO_STEPS = 100;
const events = new EventTarget();
const history = [];
let lastField = null;

export const state = {
  draft: start.draft,
  mistakes: start.check.mistakes,
  split: start.check.split,
  plain: new Map(Object.entries(start.check.plain)),
};

export const on = (name, listener) => events.addEventListener(name, listener);
export const emit = (name) => events.dispatchEvent(new Event(name));
export const canUndo = () => history.length > 0;

export async function check(wanted = () => true) {
  const answer = await api("POST", "/drafts/check", state.draft).catch((error) => (
    { mistakes: [{ message: error.message, type: null, rule: null, definition: null, position: null }], plain: {} }
  ));
  if (!wanted()) return;
  state.mistakes = answer.mistakes;
  if (!answer.mistakes.length) state.split = answer.split;
  for (const [rule, edge] of Object.entries(answer.plain)) state.plain.set(rule, edge);
  emit("checked");
}

const checkSoon = latest(check, 250);

function changed() {
  checkSoon();
  emit("change");
}

// All typing in one `field` is one step to undo, and draws nothing anew.
export function change(edit, field = null) {
  if (!field || field !== lastField) history.push(JSON.stringify(state.draft));
  if (history.length > UNDO_STEPS) history.shift();
  lastField = field;
  edit(state.draft);
  if (!field) {
    state.mistakes = []; // Their places may have moved.
    emit("redraw");
  }
  changed();
}

export const undo = () => show(JSON.parse(history.pop()));

// Another draft has another history.
export function open(draft) {
  history.length = 0;
  show(draft);
}

function show(draft) {
  state.draft = draft;
  state.mistakes = [];
  lastField = null;
  emit("redraw");
  changed();
}

export function freeName(wanted, taken) {
  let name = wanted;
  for (let count = 2; taken.includes(name); count += 1) name = `${wanted}-${count}`;
  return name;
}

export function newType(key, label, rules) {
  key = freeName(key, state.draft.types.map((type) => type.key));
  return { key, label, base_label: "", collocate_label: "", symmetric: false, rules };
}
