// Working through a sketch or an entry by keyboard alone.

import { closePanel, onLink, openPanel } from "../base.js";
import { alertUser, byId, h, showDialog } from "../elements.js";
import { acceptAll } from "./decide.js";
import { allSent, call, failureOf, inTurn } from "./saving.js";
import { undo } from "./undo.js";

const panel = () => byId("panel");
const inPanel = () => panel()?.contains(document.activeElement);
const visible = (selector, within = document) => [...within.querySelectorAll(selector)].filter((each) => each.checkVisibility());
export const rows = () => visible("decide-buttons").filter((each) => !panel()?.contains(each));
let lastRow = null;

// The candidate that the keys act on.
export function current() {
  const active = document.activeElement;
  const own = active.closest("decide-buttons") ?? active.closest("tr, li.collocation, li:has(> decide-buttons)")?.querySelector("decide-buttons");
  return own ?? (inPanel() ? panel().querySelector(".panel-decision decide-buttons") : null);
}

function go(target) {
  target?.focus({ preventScroll: true });
  (target?.closest("tr, li") ?? target)?.scrollIntoView({ block: "nearest" });
}

export function step(by) {
  const all = inPanel() ? visible("input.tick, li decide-buttons, tr decide-buttons", panel()) : rows();
  const at = all.indexOf(inPanel() ? document.activeElement : current());
  go(at >= 0 ? all[at + by] : all.includes(lastRow) ? lastRow : all[0]);
}

function stepColumn(by) {
  const columns = visible(".column:has(decide-buttons), .group");
  const from = current()?.closest(".column, .group");
  if (!from) return step(by);
  const there = visible("decide-buttons", columns[columns.indexOf(from) + by] ?? from);
  go(there[Math.min(visible("decide-buttons", from).indexOf(current()), there.length - 1)]);
}

function judge(verdict) {
  const candidate = current();
  candidate?.judge(verdict);
  if (candidate && verdict && !inPanel()) step(1);
}

export const acceptWithin = (node) => node && acceptAll(visible("decide-buttons", node).filter((each) => !each.closest("#left-out")));

function acceptGroup() {
  const group = current()?.closest(".column, .group");
  acceptWithin(group);
  const all = rows();
  if (group) go(all[all.findLastIndex((each) => group.contains(each)) + 1]);
}

async function sentences() {
  if (inPanel()) return closePanel();
  const link = current()?.row.querySelector("a[data-panel]:not(.score)");
  if (!link) return;
  await openPanel(link);
  go(panel().querySelector("input.tick") ?? panel());
}

// The variants arrive after the panel's sentences.
async function variants() {
  const all = () => visible(".variants button");
  if (!inPanel() && panel()) {
    await sentences();
    if (!all().length) return panel().querySelector(".row-wording")?.addEventListener("htmx:afterSettle", () => go(all()[0]), { once: true });
  }
  go(all()[(all().indexOf(document.activeElement) + 1) % all().length]);
}

function tick() {
  const box = document.activeElement.closest("input.tick") ?? current()?.row.querySelector("[data-keep]");
  box?.click();
}

async function follow(link) {
  try {
    if ("finish" in link.dataset) await inTurn(() => call("POST", "headwords/finished", { ...link.closest(".decide-bar").dataset }));
    await allSent();
    location.assign(link.href);
  } catch (error) {
    alertUser(`Not saved. ${error.message}`);
  }
}

const shortcut = (key) => () => document.querySelector(`[data-shortcut="${key}"]`)?.click();

// Each has its keys, its description for the help, and its action. The entry page adds its own.
export const KEYS = [
  [["j", "ArrowDown"], "Next row or sentence. From the search box, ↓ leads to the first row.", () => step(1)],
  [["k", "ArrowUp"], "Previous row or sentence", () => step(-1)],
  [["l", "ArrowRight"], "Next column", () => stepColumn(1)],
  [["h", "ArrowLeft"], "Previous column", () => stepColumn(-1)],
  [["a"], "Accept, and move on", () => judge("accept")],
  [["A"], "With Shift: accept all that is undecided in this column or group", acceptGroup],
  [["r"], "Reject, and move on", () => judge("reject")],
  [["x"], "Withdraw your verdict", () => judge("")],
  [["c"], "Comment, and see who judged it when", () => current()?.comment()],
  [["u"], "Undo your last change to this word on this page", undo],
  [["s"], "Open or close the sentences", sentences],
  [["v"], "Variants of the citation form: again for the next, and Enter to choose it", variants],
  [["t"], "Tick the sentence as an example", tick],
  [["y"], "Retry what was not saved", () => (failureOf(current()?.name)?.retry ?? (() => document.querySelector("#unsaved button")?.click()))()],
  [["e"], "Switch between the sketch and the entry", shortcut("e")],
  [["n"], "Next headword", shortcut("n")],
  [["f"], "Hand this headword in, and go to the next", shortcut("f")],
  [["?"], "This help", help],
];

const ARROWS = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←" };

function help() {
  const names = (keys) => (keys.length > 3 ? [keys[0], "…", keys.at(-1)] : keys).flatMap((key) => [key === "…" ? key : h("kbd", {}, ARROWS[key] ?? key), " "]);
  const lines = KEYS.map(([keys, meaning]) => h("tr", {}, h("th", {}, ...names(keys)), h("td", {}, meaning)));
  showDialog("Keys",
    h("div.row.spread", {}, h("h2", {}, "Keys"), h("button", {}, "Close")),
    h("table.data.compact.key-help", {}, h("tbody", {}, lines)));
}

// On a Greek, Cyrillic or Arabic keyboard, the key in the same place serves.
function keyOf({ key, code, shiftKey }) {
  if (key.length > 1 || key < "\u0250" || !code.startsWith("Key")) return key;
  return shiftKey ? code[3] : code[3].toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!document.querySelector(".decide-bar, .panel-decision") || target.closest("dialog")) return;
  const key = keyOf(event);
  const leavesSearch = key === "ArrowDown" && target.matches(".search [role=combobox]");
  if (!leavesSearch && target.closest("input:not([type=checkbox]), textarea, select")) return;
  // Elsewhere the arrows still scroll.
  if (key in ARROWS && !leavesSearch && !current()) return;
  const action = key === "Enter" && target.matches("decide-buttons") ? sentences : KEYS.find(([keys]) => keys.includes(key))?.[2];
  if (!action) return;
  event.preventDefault();
  action(key);
});

document.addEventListener("focusin", () => {
  if (!inPanel()) lastRow = current() ?? lastRow;
});

document.addEventListener("click", ({ target }) => {
  const all = target.closest("[data-accept]");
  if (all) acceptWithin(all.closest(all.dataset.accept));
  if (target.closest("[data-undo]")) undo();
  if (target.closest("[data-help]")) help();
  if (target.closest("[data-print]")) print();
});
onLink("a[data-shortcut]", follow);
