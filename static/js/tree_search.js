// Two words that are picked in a line's tree bring the rules that join them, as links to their hits.

import { fill, h } from "./elements.js";
import { instruction } from "./trees.js";

document.addEventListener("picked", async ({ target, detail: words }) => {
  const offer = target.closest(".sentence-details").querySelector(".tree-search");
  const rules = h("div.scrolls");
  fill(offer, h("p.small", {}, instruction(words)), rules);
  if (words.length < 2) return;
  const address = new URL(offer.dataset.rules, location);
  ["base", "other"].forEach((name, at) => address.searchParams.set(name, words[at].dataset.position - offer.dataset.start));
  await htmx.ajax("get", address.pathname + address.search, { source: rules, target: rules });
});
