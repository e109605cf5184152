// Makes a rule from two words that are clicked in a parsed sentence.

import { byId, call, fill, h, word } from "./parts.js";
import { preview } from "./preview.js";
import { addingControls } from "./types.js";

const tree = byId("tree");
const help = byId("sentence-help");
const search = byId("sentence-search");
let sentence = null;
let picked = [];
let proposals = [];
let chosen = 0;
let requests = 0;
let added = () => {};

const tokens = () => [...tree.querySelectorAll("[data-position]")];
const spelling = (token) => word(token.querySelector(".form").textContent);

// Nothing, if the request fails or a later one has overtaken it.
async function ask(path, query) {
  const request = ++requests;
  try {
    const answer = await call("GET", `${path}?${new URLSearchParams(query)}`);
    return request === requests ? answer : null;
  } catch (error) {
    if (request === requests) fill(help, h("span.errorlist", {}, error.message));
    return null;
  }
}

function drawProposals() {
  const choose = (at) => () => { chosen = at; drawProposals(); };
  fill(byId("proposals"), proposals.length > 0 && [
    h("fieldset", { ariaLabel: "Rules for this pair" }, proposals.map(({ rule, meaning }, at) => h("label", {},
      h("input", { id: `proposal-${at}`, type: "radio", name: "proposal", checked: at === chosen, onchange: choose(at) }),
      " ", h("code", {}, rule), " ", h("small", {}, meaning)))),
    h("div.row", {}, addingControls(proposals[chosen], added),
      h("button.quiet", { id: "swap-words", onclick: () => pick(picked.toReversed()) }, "Swap base and collocate")),
  ]);
  preview(() => proposals[chosen] && { title: "The rule from this sentence", rules: [proposals[chosen].rule] });
}

async function pick(words) {
  picked = words;
  const [base, collocate] = words;
  for (const token of tokens()) {
    token.classList.toggle("base", token === base);
    token.classList.toggle("collocate", token === collocate);
    token.setAttribute("aria-pressed", words.includes(token));
  }
  if (!base) fill(help, "Click the ", h("mark.base", {}, "base"), ": the word that a dictionary's user would look up.");
  else if (!collocate) fill(help, "The base is ", h("mark.base", {}, spelling(base)), ". Now click the ", h("mark.collocate", {}, "collocate"), ".");
  else fill(help, "From the base ", h("mark.base", {}, spelling(base)), " to the collocate ", h("mark.collocate", {}, spelling(collocate)), ". Click a word to start again.");
  const positions = collocate && { base: base.dataset.position, collocate: collocate.dataset.position };
  const found = positions && await ask("/drafts/rules", { version: sentence.version, sentence: sentence.sentence, ...positions });
  if (picked !== words) return;
  [proposals, chosen] = [found ?? [], 0];
  drawProposals();
}

function clicked(token) {
  if (picked.length !== 1) pick([token]);
  else pick(picked[0] === token ? [] : [picked[0], token]);
}

async function find(words) {
  const found = await ask("/drafts/sentence", { words });
  if (!found) return;
  sentence = found;
  tree.innerHTML = found.svg;
  for (const token of tokens()) token.setAttribute("role", "button");
  pick([]);
}

tree.addEventListener("click", ({ target }) => {
  const token = target.closest("[data-position]");
  if (token) clicked(token);
});
tree.addEventListener("keydown", (event) => {
  const at = tokens().indexOf(event.target);
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (at < 0) return;
  if (by) tokens()[at + by]?.focus();
  else if (event.key === "Enter" || event.key === " ") clicked(event.target);
  else return;
  event.preventDefault();
});
search.addEventListener("submit", (event) => {
  event.preventDefault();
  find(search.elements.words.value);
});
byId("random-sentence").addEventListener("click", () => find(""));

export function showSentence(whenAdded) {
  added = whenAdded;
  drawProposals();
  if (!sentence) find("");
}
