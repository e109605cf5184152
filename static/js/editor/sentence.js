// Makes a rule from two words that are clicked in a parsed sentence.

import { byId, fill, h } from "../elements.js";
import { instruction, pick } from "../trees.js";
import { api } from "./parts.js";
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

// Nothing, if the request fails or a later one has overtaken it.
async function ask(path, query) {
  const request = ++requests;
  try {
    const answer = await api("GET", `${path}?${new URLSearchParams(query)}`);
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
      h("button.quiet", { id: "swap-words", onclick: () => pick(tree, picked.toReversed()) }, "Swap base and collocate")),
  ]);
  preview(() => proposals[chosen] && { title: "The rule from this sentence", rules: [proposals[chosen].rule] });
}

async function propose(words) {
  picked = words;
  const [base, collocate] = words;
  fill(help, instruction(words));
  const positions = collocate && { base: base.dataset.position, collocate: collocate.dataset.position };
  const found = positions && await ask("/drafts/rules", { version: sentence.version, sentence: sentence.sentence, ...positions });
  if (picked !== words) return;
  [proposals, chosen] = [found ?? [], 0];
  drawProposals();
}

async function find(words) {
  const found = await ask("/drafts/sentence", { words });
  if (!found) return;
  sentence = found;
  tree.innerHTML = found.svg;
  pick(tree, []);
}

tree.addEventListener("picked", ({ detail }) => propose(detail));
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
