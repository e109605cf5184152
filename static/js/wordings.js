// Fills in the citation forms and habits of a sketch's rows, once the rows are on the screen.

import { fill, h } from "./elements.js";
import { call } from "./requests.js";

const ROWS_AT_ONCE = 80; // The first screenful comes first.
const SIGNS = "~ is the headword, and – the collocate";

function show(place, { citation, habits, url }) {
  // From the keyboard, the row's panel has the same link.
  const whole = [citation, ...habits.map(([label]) => label)].join(" · ");
  place.append(h("a", { href: url, title: `${whole}: longer collocations\n${SIGNS}`, dir: "auto", tabIndex: -1 }, citation));
  place.querySelectorAll("a").forEach(shorten);
  place.append(...habits.map(([label, title]) => h("span.habit", { title }, label)));
}

// A row has one line. A wording that begins with the row's word goes on from it, and ~ is the headword.
// Elsewhere a dash takes the place of the row's word. The text itself stays whole.
function shorten(link) {
  if (link.children.length || !link.isConnected) return;
  link.parentElement.dir = link.matches(":dir(rtl)") ? "rtl" : "ltr";
  const text = link.textContent;
  const [word, headword] = [link.closest("td").querySelector(".collocate"), document.querySelector("h1")].map((each) => each.textContent);
  const sign = (kind, words) => h(`span.repeated.${kind}`, {}, words);
  const words = new RegExp(`(?<!\\S)(${headword.replace(/[^\p{L}\p{M}\p{N} '-]/gu, ".")}\\S*)`, "u");
  const withTilde = (rest) => rest.split(words).map((each) => {
    const ending = each.slice(headword.length);
    return each.startsWith(headword) && ending.length < 2 ? [sign("tilde", headword), ending] : each;
  });
  const at = ` ${text} `.indexOf(` ${word} `);
  const rest = text.slice(at + word.length);
  if (at < 0) fill(link, withTilde(text));
  else if (at || link.parentElement.dir === "rtl") fill(link, withTilde(text.slice(0, at)), sign("dash", word), withTilde(rest));
  else fill(link, sign("", `${word} `), withTilde(rest.trimStart()));
}

async function fetchWordings() {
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

// On the sketch of a longer collocation.
async function fetchLonger() {
  const places = [...document.querySelectorAll(".wording[data-then]:not([aria-busy])")];
  if (!places.length) return;
  for (const place of places) place.ariaBusy = "true";
  const found = await call("GET", document.querySelector("[data-citations]").dataset.citations).catch(() => ({}));
  for (const place of places) {
    const [citation, url] = [found[place.dataset.then], place.closest("td").querySelector(".onward").href];
    if (citation) show(place, { citation, url, habits: [] });
    place.ariaBusy = "false";
  }
}

for (const task of [fetchWordings, fetchLonger]) {
  document.addEventListener("htmx:load", task);
  task();
}
