// <decide-buttons>: accepting, rejecting and commenting on one candidate, wherever it is listed.

import { alertUser, byId, counted, h, showDialog } from "../elements.js";
import { announce, call, changed, failureOf, inTurn, me, setFailure } from "./saving.js";
import { remember, rememberCall, shownWord } from "./undo.js";

const FIELDS = ["word", "pos", "type", "role", "preposition", "collocate", "collocate_pos", "chain"];
const NOTHING = { verdict: "", judgements: [], settlement: null, reopened: [] };
const DID = { accept: "accepted", reject: "rejected", "": "commented" };
const DOING = { accept: "accepting", reject: "rejecting", "": "withdrawing your verdict on" };

// By candidate, since one may be shown twice: in its row, and in the panel.
const known = new Map();
const unsent = new Map();

export const nameOf = (candidate) => JSON.stringify(FIELDS.map((field) => candidate[field]));

function redraw(name) {
  for (const each of document.querySelectorAll("decide-buttons")) if (each.name === name) each.draw();
}

export function saved(name, decision) {
  known.set(name, decision);
  redraw(name);
  changed();
}

// Two, if I have judged differently what a correction has since made one candidate.
const mine = (name) => known.get(name).judgements.filter((each) => each.user === me);
const myComment = (name) => [...new Set(mine(name).map((each) => each.comment).filter(Boolean))].join(" / ");

// Undo gives up what could not be saved, rather than take back something earlier.
function fail(subject, failure, word) {
  setFailure(subject, failure);
  remember(`what was not saved for ${failure.label}`, failure.discard, { word, holds: () => failureOf(subject) === failure });
  announce("");
}

function save(name, label, candidate, change, word = shownWord()) {
  // What failed before goes along, so that a comment cannot hide a lost verdict.
  const wanted = { ...unsent.get(name), ...change };
  const path = candidate.term ? "term-judgements" : "judgements";
  unsent.set(name, wanted);
  setFailure(name, null);
  redraw(name);
  announce("Saving…");
  return inTurn(async () => {
    try {
      const { judgement, decision, notice } = await call("POST", path, { ...candidate, was: myComment(name), ...wanted });
      if (unsent.get(name) === wanted) unsent.delete(name);
      saved(name, decision);
      remember(`${DOING[wanted.verdict] ?? "commenting on"} “${label}”`, async () => {
        if (judgement) saved(name, (await call("DELETE", `${path}/${judgement}`)).decision);
        [...document.querySelectorAll("decide-buttons")].find((each) => each.name === name)?.focus();
      }, { word });
      if (!unsent.size) announce(notice ? `${label}: ${notice}` : `Saved: ${label}`);
    } catch ({ message, status, current }) {
      if (unsent.get(name) !== wanted) return; // A later change carries this one.
      const differs = status === 409 && typeof current === "string";
      const retry = () => save(name, label, candidate, differs ? { was: current } : {}, word);
      fail(name, { label, message: differs ? `${message} Retry replaces it.` : message, retry, discard: () => giveUp(name) }, word);
      redraw(name);
    }
  });
}

function giveUp(name) {
  unsent.delete(name);
  setFailure(name, null);
  redraw(name);
}

function account({ judgements, settlement, reopened }) {
  const line = (each, did) => {
    const when = new Date(each.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return `${each.user} ${did}${each.under ? ` (${each.under})` : ""}, ${when}${each.comment ? `: “${each.comment}”` : ""}`;
  };
  const settlements = settlement ? [settlement] : reopened;
  return [...judgements.map((each) => line(each, DID[each.verdict])), ...settlements.map((each) => line(each, `settled it as ${DID[each.verdict]}`))];
}

function button(action, text, label) {
  const made = h("button", { type: "button", tabIndex: -1, title: label, ariaLabel: label }, text);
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
    const said = mine(this.name);
    return { verdict: said.length === 1 ? said[0].verdict : "", comment: myComment(this.name), ...unsent.get(this.name) };
  }

  judge(verdict) {
    save(this.name, this.label, this.candidate, { verdict });
  }

  comment() {
    const input = h("input", { type: "text", value: this.own.comment, maxLength: 2000, dir: "auto" });
    this.focus();
    const dialog = showDialog("Comment",
      h("h2.word", { dir: "auto" }, this.label),
      h("ul.said.small", {}, ...account(this.decision).map((line) => h("li", {}, line))),
      h("label.field", {}, h("span", {}, "Your comment"), input),
      h("div.row", {}, h("button.primary", {}, "Save"),
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel")));
    dialog.addEventListener("submit", () => save(this.name, this.label, this.candidate, { comment: input.value }));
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
    this.warning = h("span.not-saved", { title: failure.message }, "Not saved ",
      h("button", { type: "button", onclick: failure.retry }, "Retry"));
    this.parentElement.append(this.warning);
  }
}

customElements.define("decide-buttons", DecideButtons);

// All that has no verdict yet, in one step. An entry's drafted examples are kept with it.
export function acceptAll(buttons) {
  const [word, candidates] = [shownWord(), buttons.map((each) => each.candidate)];
  const show = ({ decisions }) => buttons.forEach((each, at) => saved(each.name, decisions[at]));
  announce("Saving…");
  return inTurn(async () => {
    try {
      const { judgements, examples, translations, decisions } = await call("POST", "acceptances", { candidates, with_examples: Boolean(byId("editor")) });
      show({ decisions });
      const what = judgements.length ? counted(judgements.length, "collocation") : examples.length ? counted(examples.length, "example") : "the translations";
      if (!judgements.length && !examples.length && !translations.length) return announce("Nothing was left to accept.");
      remember(`accepting ${what}`, async () => show(await call("POST", "acceptances/withdrawal", { judgements, examples, translations, candidates })), { word });
      announce(`Accepted ${what}`);
    } catch ({ message }) {
      announce("");
      alertUser(`Not saved. ${message}`);
    }
  });
}

// Of a pair that stands in several senses, a tick or a variant goes to the one that was touched last.
const touched = new Map();
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const row = target.closest?.("li.collocation[data-id]");
    if (row) touched.set(row.querySelector("decide-buttons").name, Number(row.dataset.id));
  });
}

function placeOf(candidate) {
  const id = touched.get(nameOf(candidate));
  return document.querySelector(`li.collocation[data-id="${id}"]`) ? id : null;
}

// The panel may have been drawn again since the sentence was ticked.
function showExample(ticked, example) {
  const sentence = JSON.parse(ticked.dataset.sentenceOf);
  for (const box of [ticked, ...document.querySelectorAll("input.tick")]) {
    const own = JSON.parse(box.dataset.sentenceOf);
    if (own.text !== sentence.text || nameOf(own) !== nameOf(sentence)) continue;
    if (example) box.dataset.example = JSON.stringify(example);
    else delete box.dataset.example;
    box.checked = Boolean(example);
  }
  changed();
}

async function addExample(box, sentence, word) {
  const request = { method: "POST", path: "examples", body: sentence };
  const answer = await call(request.method, request.path, { ...sentence, collocation: placeOf(sentence) });
  showExample(box, answer.example);
  saved(nameOf(sentence), answer.decision);
  rememberCall(request, answer, (last) => {
    if (answer.example_was !== "ticked") showExample(box, null);
    if (last) saved(nameOf(sentence), last.decision);
  }, word);
  return answer.notice;
}

async function removeExample(box, sentence, word) {
  if (!box.dataset.example) return;
  const { id, text } = JSON.parse(box.dataset.example);
  if (text !== sentence.text && !confirm(`Remove the example as it was shortened?\n\n${text}`)) return;
  const seen = [["was", text], ["of", `${sentence.pos}:${sentence.word}`], ["of", `${sentence.collocate_pos}:${sentence.collocate}`]];
  const request = { method: "DELETE", path: `examples/${id}?${new URLSearchParams(seen)}` };
  await call(request.method, request.path);
  showExample(box, null);
  rememberCall(request, null, (example) => showExample(box, example), word);
}

// A tick box beside a sentence keeps it as an example.
function saveTick(box, wanted, word = shownWord()) {
  const subject = box.dataset.sentenceOf;
  const sentence = JSON.parse(subject);
  const label = `the example “${sentence.text.slice(0, 30)}…”`;
  const show = (failed) => {
    if (!failed) setFailure(subject, null);
    box.checked = "example" in box.dataset;
    box.closest("li")?.classList.toggle("not-saved-line", failed);
  };
  return inTurn(async () => {
    try {
      const notice = await (wanted ? addExample : removeExample)(box, sentence, word);
      show(false);
      announce(notice ? `Not in the entry: ${label}` : `Saved: ${label}`);
      if (notice) alertUser(`${notice} The example is kept with it.`);
    } catch ({ message, status, current }) {
      if (status === 409 && !wanted) box.dataset.example = JSON.stringify({ ...JSON.parse(box.dataset.example), text: current });
      fail(subject, { label, message, retry: () => saveTick(box, wanted, word), discard: () => show(false) }, word);
      show(true);
    }
  });
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("input.tick")) saveTick(target, target.checked);
});

// A variant of the citation form becomes the entry's wording.
function chooseWording(variants, wording) {
  const { candidate, name } = variants.closest(".row-wording").parentElement.querySelector(".panel-decision decide-buttons");
  const word = shownWord();
  const show = (chosen) => {
    variants.dataset.chosen = chosen;
    for (const each of variants.querySelectorAll("button")) each.ariaPressed = String(each.value === chosen);
    changed();
  };
  return inTurn(async () => {
    const request = { method: "POST", path: "wordings", body: { ...candidate, collocation: placeOf(candidate), wording, was: variants.dataset.chosen } };
    try {
      const answer = await call(request.method, request.path, request.body);
      saved(name, answer.decision);
      show(wording);
      rememberCall(request, answer, (last) => {
        show(request.body.was);
        if (last?.decision) saved(name, last.decision);
      }, word);
      announce(answer.notice || `Saved: ${wording}`);
    } catch ({ message, status, current }) {
      if (status === 409) show(current);
      alertUser(`Not saved. ${message}${status === 409 ? " Choose again to replace that." : ""}`);
    }
  });
}

document.addEventListener("click", ({ target }) => {
  const variant = target.closest(".variants button");
  if (variant) chooseWording(variant.parentElement, variant.value);
});
