// Fills in the wordings and habits of a sketch's rows, once the rows are on the screen.

import { h } from "./elements.js";
import { call } from "./requests.js";

const ROWS_AT_ONCE = 120; // The first screenful comes first.

function show(place, { wording, habits, url }) {
  // From the keyboard, the row's panel has the same link.
  if (wording) place.append(h("a", { href: url, title: `${wording}: longer collocations`, dir: "auto", tabIndex: -1 }, wording));
  place.querySelectorAll("a").forEach(shorten);
  place.append(...habits.map(([label, title]) => h("span.habit", { title }, label)));
}

// A row has one line, so a dash stands for the word that the row has just given, or nothing if it comes first.
function shorten(link) {
  const word = link.closest("td").querySelector(".collocate").textContent;
  const text = link.textContent;
  const at = ` ${text} `.indexOf(` ${word} `);
  if (at < 0 || link.children.length) return;
  link.replaceChildren(text.slice(0, at), h(at ? "span.repeated.dash" : "span.repeated", {}, word), text.slice(at + word.length));
}

async function fill() {
  document.querySelectorAll(".column .wording a").forEach(shorten);
  const source = document.querySelector("[data-wordings]")?.dataset;
  const waiting = source ? [...document.querySelectorAll(".wording[data-row]:not([aria-busy])")] : [];
  for (const place of waiting) place.ariaBusy = "true";
  while (waiting.length) {
    const places = waiting.splice(0, ROWS_AT_ONCE);
    const rows = places.map(({ dataset }) => dataset.row).join("-");
    const found = await call("GET", `${source.wordings}&rows=${rows}`).catch(() => ({}));
    for (const place of places) {
      if (place.dataset.row in found) show(place, found[place.dataset.row]);
      place.ariaBusy = "false";
    }
  }
}

document.addEventListener("htmx:load", fill);
fill();
