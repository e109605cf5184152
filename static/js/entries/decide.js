// <decide-buttons>: accepting, rejecting and commenting on one candidate, wherever it is listed.

import { alertUser } from "../base.js";
import { announce, call, changed, element, failureOf, inTurn, me, setFailure } from "./saving.js";

const FIELDS = ["word", "pos", "type", "role", "preposition", "collocate", "collocate_pos", "chain"];
const NOTHING = { verdict: "", judgements: [], settlement: null };
const DID = { accept: "accepted", reject: "rejected", "": "commented" };

// By candidate, since one may be shown twice: in its row, and in the panel.
const known = new Map();
const unsent = new Map();
const undoable = [];

export const nameOf = (candidate) => JSON.stringify(FIELDS.map((field) => candidate[field]));

function redraw(name) {
  for (const each of document.querySelectorAll("decide-buttons")) if (each.name === name) each.draw();
}

export function saved(name, label, { judgement, decision }) {
  known.set(name, decision);
  if (judgement) undoable.push({ name, label, judgement });
  redraw(name);
  changed();
}

function save(name, label, candidate, change) {
  // What failed before goes along, so that a comment cannot hide a lost verdict.
  const wanted = { ...unsent.get(name), ...change };
  unsent.set(name, wanted);
  setFailure(name, null);
  redraw(name);
  announce("Saving…");
  return inTurn(async () => {
    try {
      const answer = await call("POST", "judgements", { ...candidate, ...wanted });
      if (unsent.get(name) === wanted) unsent.delete(name);
      saved(name, label, answer);
      if (!unsent.size) announce(`Saved: ${label}`);
    } catch ({ message }) {
      if (unsent.get(name) !== wanted) return; // A later change carries this one.
      setFailure(name, { label, message, retry: () => save(name, label, candidate, {}), discard: () => giveUp(name) });
      redraw(name);
      announce("");
    }
  });
}

function giveUp(name) {
  unsent.delete(name);
  setFailure(name, null);
  redraw(name);
}

// The last judgement made on this page, or else one's own on the row in focus.
export const undo = (focused) => inTurn(async () => {
  if (focused && failureOf(focused.name)) return giveUp(focused.name);
  const own = focused?.decision.judgements.find((each) => each.user === me);
  const step = undoable.at(-1) ?? (own && { name: focused.name, label: focused.label, judgement: own.id });
  if (!step) return announce("There is nothing to undo.");
  try {
    const answer = await call("DELETE", `judgements/${step.judgement}`);
    undoable.pop();
    saved(step.name, step.label, answer);
    [...document.querySelectorAll("decide-buttons")].find((each) => each.name === step.name)?.focus();
    announce(`Undone: ${step.label}`);
  } catch (error) {
    if (error.status === 404) undoable.pop();
    alertUser(`Not undone. ${error.message}`);
  }
});

function account({ judgements, settlement }) {
  const line = (each, did) => {
    const when = new Date(each.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return `${each.user} ${did}, ${when}${each.comment ? `: “${each.comment}”` : ""}`;
  };
  const lines = judgements.map((each) => line(each, DID[each.verdict]));
  return settlement ? [...lines, line(settlement, `settled it as ${DID[settlement.verdict]}`)] : lines;
}

function button(action, text, label) {
  const made = element("button", { type: "button", tabIndex: -1, title: label, ariaLabel: label }, text);
  made.dataset.action = action;
  return made;
}

class DecideButtons extends HTMLElement {
  connectedCallback() {
    if (this.name) return;
    const key = JSON.parse(this.dataset.key);
    const more = JSON.parse(this.dataset.more ?? document.querySelector(".decide-bar")?.dataset.more ?? "{}");
    this.candidate = { ...Object.fromEntries(FIELDS.map((field, at) => [field, key[at]])), ...more };
    this.name = nameOf(this.candidate);
    this.label = more.label ?? (this.candidate.chain.length ? "the longer collocation" : this.candidate.collocate);
    known.set(this.name, this.dataset.decision ? JSON.parse(this.dataset.decision) : NOTHING);
    Object.assign(this, { role: "group", tabIndex: 0 });
    this.append(button("accept", "✓", "Accept (a)"), button("reject", "✕", "Reject (r)"), button("comment", "✎", "Comment (c)"));
    this.addEventListener("click", ({ target }) => {
      const { action } = target.dataset;
      if (action === "comment") this.comment();
      else if (action) this.judge(this.own.verdict === action ? "" : action);
    });
    this.draw();
  }

  get row() { return this.closest("tr, li, p") ?? this.parentElement; }

  get decision() { return known.get(this.name); }

  get own() {
    return { verdict: "", comment: "", ...this.decision.judgements.find((each) => each.user === me), ...unsent.get(this.name) };
  }

  judge(verdict) {
    save(this.name, this.label, this.candidate, { verdict });
  }

  comment() {
    const input = element("input", { type: "text", value: this.own.comment, maxLength: 2000, dir: "auto" });
    const dialog = element("dialog", { ariaLabel: "Comment" }, element("form", { method: "dialog", className: "stack" },
      element("h2", { className: "word", dir: "auto" }, this.label),
      element("ul", { className: "said small" }, ...account(this.decision).map((line) => element("li", {}, line))),
      element("label", { className: "field" }, element("span", {}, "Your comment"), input),
      element("div", { className: "row" }, element("button", { className: "primary" }, "Save"),
        element("button", { type: "button", onclick: () => dialog.close() }, "Cancel"))));
    dialog.addEventListener("submit", () => save(this.name, this.label, this.candidate, { comment: input.value }));
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    this.focus();
    dialog.showModal();
  }

  draw() {
    const { own, decision } = this;
    const [accept, reject, comment] = this.children;
    const failure = failureOf(this.name);
    const lines = account(decision);
    accept.ariaPressed = String(own.verdict === "accept");
    reject.ariaPressed = String(own.verdict === "reject");
    comment.classList.toggle("has-notes", Boolean(own.comment) || decision.judgements.some((each) => each.comment));
    comment.classList.toggle("by-others", Boolean(decision.settlement) || decision.judgements.some((each) => each.user !== me));
    comment.title = [...lines, "Comment (c)"].join("\n");
    this.ariaLabel = [this.label, ...lines].join(". ");
    this.dataset.verdict = decision.verdict;
    this.classList.toggle("unsent", unsent.has(this.name));
    this.warning?.remove();
    if (!failure) return;
    this.warning = element("span", { className: "not-saved", title: failure.message }, "Not saved ",
      element("button", { type: "button", onclick: failure.retry }, "Retry"));
    this.parentElement.append(this.warning);
  }
}

customElements.define("decide-buttons", DecideButtons);

// A tick box beside a sentence keeps it as an example.
function saveTick(box, wanted) {
  const sentence = JSON.parse(box.dataset.sentenceOf);
  const label = `the example “${sentence.text.slice(0, 30)}…”`;
  const show = (failure) => {
    setFailure(box.dataset.sentenceOf, failure);
    box.checked = "example" in box.dataset;
    box.closest("li")?.classList.toggle("not-saved-line", Boolean(failure));
  };
  return inTurn(async () => {
    try {
      if (wanted) {
        const answer = await call("POST", "examples", sentence);
        box.dataset.example = JSON.stringify(answer.example);
        saved(nameOf(sentence), sentence.collocate, answer);
      } else if (box.dataset.example) {
        const { id, text } = JSON.parse(box.dataset.example);
        if (text === sentence.text || confirm(`Remove the example as it was shortened?\n\n${text}`)) {
          await call("DELETE", `examples/${id}?${new URLSearchParams({ was: text })}`);
          delete box.dataset.example;
          changed();
        }
      }
      show(null);
      announce(`Saved: ${label}`);
    } catch ({ message, status, current }) {
      if (status === 409 && !wanted) box.dataset.example = JSON.stringify({ ...JSON.parse(box.dataset.example), text: current });
      show({ label, message, retry: () => saveTick(box, wanted), discard: () => show(null) });
    }
  });
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("input.tick")) saveTick(target, target.checked);
});
