// Picking a base and a collocate in a tree, by mouse or keyboard. The tree stands in a frame of the class picks-words.
// After each pick, the frame sends the event "picked", whose detail lists the words so far.

import { h } from "./elements.js";

const wordsOf = (frame) => [...frame.querySelectorAll("[data-position]")];

export function pick(frame, picked) {
  for (const word of wordsOf(frame)) {
    word.classList.toggle("base", word === picked[0]);
    word.classList.toggle("collocate", word === picked[1]);
    word.setAttribute("role", "button");
    word.setAttribute("aria-pressed", picked.includes(word));
  }
  frame.dispatchEvent(new CustomEvent("picked", { detail: picked, bubbles: true }));
}

export function instruction([base, collocate]) {
  const marked = (role, word) => h(`mark.${role}`, {}, word ? h("bdi.word", {}, word.querySelector(".form").textContent) : role);
  if (!base) return ["Click the ", marked("base"), ": the word that a dictionary's user would look up."];
  if (!collocate) return ["The base is ", marked("base", base), ". Now click the ", marked("collocate"), "."];
  return ["From the base ", marked("base", base), " to the collocate ", marked("collocate", collocate), ". Click a word to start again."];
}

function press(word) {
  const frame = word.closest(".picks-words");
  const base = !frame.querySelector(".token.collocate") && frame.querySelector(".token.base");
  pick(frame, base === word ? [] : base ? [base, word] : [word]);
}

const wordAt = ({ target }) => target.closest?.(".picks-words [data-position]");
const left = (word) => word.getBoundingClientRect().left;

document.addEventListener("click", (event) => wordAt(event) && press(wordAt(event)));
document.addEventListener("keydown", (event) => {
  const word = wordAt(event);
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!word || event.altKey || !(by || ["Enter", " "].includes(event.key))) return;
  event.preventDefault();
  const row = wordsOf(word.ownerSVGElement).sort((a, b) => left(a) - left(b));
  if (by) row[row.indexOf(word) + by]?.focus();
  else press(word);
}, true); // Beside a sketch, the arrows would move between its rows.
