// Undo takes back, step by step, what was done on this page to the headword that it shows.

import { alertUser } from "../elements.js";
import { announce, call, inTurn } from "./saving.js";

const steps = [];

// A search puts another word on the same page.
export function shownWord() {
  const { word, pos } = document.querySelector(".decide-bar")?.dataset ?? document.querySelector(".panel-decision decide-buttons")?.candidate ?? {};
  return `${word} ${pos}`;
}

// `label` ends the sentence "Undo …". Without `reverse`, Undo says that it cannot, and takes nothing else instead.
export const remember = (label, reverse, { word = shownWord(), holds = () => true } = {}) => steps.push({ label, reverse, word, holds });

const lastStep = (word) => steps.findLast((step) => step.word === word && step.holds());

export function undo() {
  const word = shownWord();
  return inTurn(async () => {
    const step = lastStep(word);
    if (!step) return announce("There is nothing to undo.");
    try {
      await step.reverse?.();
      announce(step.reverse ? `Undone: ${step.label}` : `This cannot be undone: ${step.label}`);
    } catch ({ message, status }) {
      alertUser(`Not undone: ${step.label}. ${message}`);
      if (![400, 404, 409].includes(status)) return; // It may work next time.
    }
    steps.splice(steps.indexOf(step), 1);
  });
}

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const button = target.closest?.("[data-undo]");
    const step = button && lastStep(shownWord());
    if (button) button.title = step ? `${step.reverse ? "Undo" : "This cannot be undone:"} ${step.label}` : "There is nothing to undo";
  });
}

const query = (fields) => new URLSearchParams(fields);
const withdrawal = ({ judgement }) => judgement && ["DELETE", `judgements/${judgement}`];
const restoration = (path) => [["POST", `${path}/restoration`]];

const untranslating = (path, body, { translations, before }) => ["PUT", path, { ...body, adds: false, was: translations, translations: before }];

function unwording({ reworded, ...answer }) {
  return [reworded && ["PATCH", `collocations/${reworded.id}`, { was: reworded.wording, wording: reworded.was }], withdrawal(answer)];
}

function unticking({ example, example_was: before }) {
  return before !== "ticked" && ["DELETE", `examples/${example.id}?${query({ was: example.text, forget: before === "absent" })}`];
}

// Per call to the API: what it is called, and the calls that take it back. These too say what they replace,
// so Undo cannot overwrite what a colleague has done since.
const REVERSALS = {
  "POST examples": (path, body, answer) => ["adding an example", [unticking(answer), withdrawal(answer)]],
  "PATCH examples": (path, { was }, { text }) => ["shortening an example", [["PATCH", path, { was: text, text: was }]]],
  "DELETE examples": (path) => ["removing an example", restoration(path)],
  "POST drafts/examples/removal": (path, body, example) => ["removing an example", [unticking({ example, example_was: "absent" })]],
  "POST collocations": (path, { wording }, answer) => [`adding “${wording}”`, unwording(answer)],
  "POST wordings": (path, { wording }, answer) => [`choosing “${wording}”`, unwording(answer)],
  "PATCH collocations": (path, { was, wording }) => [`rewording “${was}”`, [["PATCH", path, { was: wording, wording: was }]]],
  "DELETE collocations": (path) => ["taking a collocation out of a sense", restoration(path)],
  "POST collocations/repetition": (path, body, { id }) => ["putting a collocation in a further sense", [["DELETE", `collocations/${id}`]]],
  "POST examples/move": (path, { was, source }, { id }) => ["moving an example", [["POST", `examples/${id}/move`, { was, collocation: source }]]],
  "PUT remarks": (path, body, now) => ["changing labels or notes", [["PUT", path, { ...body, ...body.was, was: now }]]],
  "PUT translations": (path, body, answer) => ["changing translations", [untranslating(path, body, answer)]],
  "PUT examples/translations": (path, body, answer) => ["translating an example", [untranslating(path, body, answer)]],
  "POST translations": (path, { word, pos }, answer) => ["taking a translation", [untranslating(path, { word, pos, collocation: answer.collocation }, answer), withdrawal(answer)]],
  "POST senses": (path, { label }, { id }) => [`adding the sense “${label}”`, [["DELETE", `senses/${id}?${query({ was: label })}`]]],
  "PATCH senses": (path, { was, label }) => [`renaming the sense “${was}”`, [["PATCH", path, { was: label, label: was }]]],
  "DELETE senses": (path) => ["deleting a sense", restoration(path)],
  "POST headwords": () => ["adding the word to the headword list"],
  "PATCH headwords": (path, { headwords: [{ id, word, pos, ...was }], ...now }) => [`changing the ${Object.keys(now)}`, [["PATCH", path, { headwords: [{ id, word, pos, ...now }], ...was }]]],
  "POST drafts": (path, { word, pos }) => ["drafting the entry", [["DELETE", `drafts?${query({ word, pos })}`]]],
  "DELETE drafts": () => ["discarding the draft"],
};

// `redraw` gets the last answer.
export function rememberCall({ method, path, body }, answer, redraw, word = shownWord()) {
  const [address] = path.split("?");
  const [label, calls] = REVERSALS[`${method} ${address.replace(/\/\d+/, "")}`]?.(method === "PATCH" ? path : address, body, answer) ?? ["the last change"];
  remember(label, calls && (async () => {
    let last = null;
    for (const each of calls.filter(Boolean)) last = await call(...each);
    await redraw(last);
  }), { word });
}
