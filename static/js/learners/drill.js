// Exercises, one at a time. What is missed comes again: a few items later, and once more at the next visit.

import { byId, fill, h } from "../elements.js";
import { say } from "./texts.js";

const GAP = "___";
const ITEMS_BETWEEN = 3;
const MOST_REVIEWED = 5;
const MOST_REMEMBERED = 500;

const drill = byId("drill");
const items = JSON.parse(byId("items").textContent);
const inLanguage = { lang: drill.dataset.language, dir: drill.dataset.direction };
const store = `collex exercises ${drill.dataset.scope}`;

// `done` has pairs of an id and whether it was right at the first try, and `missed` whole items.
function remembered() {
  try {
    return { done: [], missed: [], ...JSON.parse(localStorage.getItem(store)) };
  } catch {
    return { done: [], missed: [] }; // A browser may refuse to keep anything.
  }
}

// It reads anew, since another tab may have written.
function remember(change) {
  const { done, missed } = change(remembered());
  try {
    localStorage.setItem(store, JSON.stringify({ done: done.slice(-MOST_REMEMBERED), missed: missed.slice(-MOST_REMEMBERED) }));
  } catch { /* Then the progress lasts as long as the page. */ }
}

let queue, done, total, failed, earlier;

function start() {
  const kept = remembered();
  const own = new Set(items.map((item) => item.id));
  done = new Map(kept.done.filter(([id]) => own.has(id)));
  const reviewed = kept.missed.filter((item) => done.has(item.id) || !own.has(item.id)).slice(0, MOST_REVIEWED);
  for (const item of reviewed) done.delete(item.id);
  queue = [...reviewed, ...items.filter((item) => !done.has(item.id) && !reviewed.some(({ id }) => id === item.id))];
  earlier = new Set(kept.missed.map((item) => item.id));
  failed = new Set();
  total = done.size + queue.length;
}

function record(item, isRight) {
  queue.shift();
  if (isRight) done.set(item.id, !failed.has(item.id));
  else {
    failed.add(item.id);
    queue.splice(ITEMS_BETWEEN, 0, item);
  }
  remember((kept) => ({
    done: [...kept.done.filter(([id]) => id !== item.id), ...(isRight ? [[item.id, done.get(item.id)]] : [])],
    missed: [...kept.missed.filter(({ id }) => id !== item.id), ...(failed.has(item.id) ? [item] : [])],
  }));
}

const plain = (word) => word.normalize("NFC").trim().toLocaleLowerCase(inLanguage.lang).replaceAll("’", "'");
const gap = (hint) => h("span.gap", {}, hint || h("span.unseen", { lang: document.documentElement.lang }, say("gap")));

function around(text, filler) {
  const [before, ...after] = text.split(GAP);
  return [before, filler, after.join(GAP)];
}

function example({ text, marks }) {
  const letters = [...text];
  const cuts = [0, ...marks.flat(), letters.length];
  const pieces = cuts.slice(1).map((end, at) => letters.slice(cuts[at], end).join(""));
  return h("li", {}, pieces.map((piece, at) => (at % 2 ? h("mark", {}, piece) : piece)));
}

// Each way of answering gives its controls, and a function that marks them and says whether all is right.
function choosing(item) {
  const buttons = item.options.map((option) => h("button", { value: option }, option));
  const asked = item.clues.length
    ? h("ul", inLanguage, item.clues.map((clue) => h("li.asked", {}, around(clue, gap()))))
    : h("p.asked", inLanguage, around(item.sentence, gap()));
  return [[asked, h("div.options", inLanguage, buttons)], (pressed) => {
    buttons.find((button) => button.value === item.answer.form).classList.add("right");
    if (pressed.value !== item.answer.form) pressed.classList.add("wrong");
    return pressed.value === item.answer.form;
  }];
}

function typing(item) {
  const field = h("input", { ...inLanguage, ariaLabel: say("yours"), required: true, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const controls = [h("p.asked", inLanguage, around(item.sentence, gap(item.hint))), h("div.typed", {}, field, h("button.primary", {}, say("check")))];
  return [controls, () => {
    const isRight = [field.value, item.hint.replaceAll("·", "") + field.value.trim()].map(plain).includes(plain(item.answer.form));
    field.classList.add(isRight ? "right" : "wrong");
    return isRight;
  }];
}

function matching(item) {
  const menus = item.clues.map((clue) => h("select", { required: true, ariaLabel: clue.replace(GAP, "…") }, ["", ...item.options].map((word) => new Option(word))));
  const rows = item.clues.map((clue, at) => h("li.asked", {}, around(clue, menus[at])));
  return [[h("ul", inLanguage, rows), h("p", {}, h("button.primary", {}, say("check")))], () => {
    const verdicts = menus.map((menu, at) => menu.value === item.matches[at]);
    verdicts.forEach((isRight, at) => menus[at].classList.add(isRight ? "right" : "wrong"));
    return verdicts.every(Boolean);
  }];
}

function feedback(item, isRight) {
  const answer = item.matches.length ? item.collocations.join(" · ") : item.answer.form;
  const verdict = isRight ? [say("right")] : [say("wrong"), " ", h("b", inLanguage, answer), ". ", say("returns")];
  const next = h("button.primary", { type: "button", onclick: () => present(true) }, say("next"));
  next.setAttribute("aria-describedby", "verdict");
  const notice = h(`p.notice.${isRight ? "good" : "bad"}`, { id: "verdict" }, verdict);
  const taught = h("p.word", inLanguage, h("b", {}, item.collocations.join(" · ")));
  drill.append(notice, taught, h("ul.examples", inLanguage, item.examples.map(example)), next);
  next.focus();
  notice.scrollIntoView({ block: "nearest" }); // On a phone, the sentences may push it off the screen.
}

function present(moved) {
  const [item] = queue;
  byId("finished").hidden = Boolean(item);
  if (!item) {
    fill(drill);
    byId("score").textContent = say("score", { right: [...done.values()].filter(Boolean).length, total });
    if (moved) byId("score").focus();
    return;
  }
  const [controls, judge] = ({ type: typing, match: matching }[item.kind] ?? choosing)(item);
  const heading = h("h2", { tabIndex: -1 }, item.instruction);
  const form = h("form", {
    onsubmit(event) {
      event.preventDefault();
      const isRight = judge(event.submitter);
      for (const control of form.elements) control.disabled = true;
      form.querySelector(".primary")?.remove();
      record(item, isRight);
      feedback(item, isRight);
    },
  }, heading, controls);
  const progress = say("progress", { done: done.size, total });
  const isBack = failed.has(item.id) || earlier.has(item.id);
  fill(drill, h("progress", { max: total, value: done.size, ariaHidden: "true" }), h("p.muted", {}, progress, isBack && `. ${say("again")}`), form);
  if (moved) heading.focus();
}

byId("again").onclick = () => {
  remember((kept) => ({ ...kept, done: kept.done.filter(([id]) => !items.some((item) => item.id === id)) }));
  start();
  present(true);
};
start();
present(false);
