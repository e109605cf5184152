// The lines of a concordance, on its own page or in the panel.

import { onLink } from "./base.js";
import { h } from "./elements.js";
import "./tree_search.js";

// The box shows the word that was looked up. Searching for it anew leaves its row and its filters behind.
document.querySelector(".concordance-search")?.addEventListener("click", ({ target, currentTarget }) => {
  if (target.matches("button.primary") && currentTarget.contains(document.activeElement)) currentTarget.querySelector("[name=q]").dispatchEvent(new Event("input", { bubbles: true }));
});

// A line's source opens its context and its tree below the line.
onLink("a[data-sentence]", async (link) => {
  const line = link.closest(".line");
  const open = link.ariaExpanded === "true";
  link.ariaExpanded = String(!open);
  line.querySelector(":scope > :is(.sentence-details, .notice)")?.remove();
  if (open) return;
  const details = line.appendChild(h("div.sentence-details"));
  await htmx.ajax("get", link.href, { source: details, target: details, swap: "outerHTML" });
});

// A long tree opens at the words that matched.
document.addEventListener("htmx:load", ({ target }) => {
  const marked = target.querySelectorAll?.(".sentence-details .tree .marked");
  if (!marked?.length) return;
  const frame = marked[0].closest(".scrolls");
  const middle = (element) => { const box = element.getBoundingClientRect(); return box.left + box.width / 2; };
  frame.scrollLeft += (middle(marked[0]) + middle(marked[marked.length - 1])) / 2 - middle(frame);
});
