// Ticking texts in a corpus's list.

import { byId } from "./elements.js";

const boxes = () => [...document.querySelectorAll('#texts [name="text"]')];

function showTicks() {
  const ticked = boxes().filter((box) => box.checked).length;
  const all = byId("tick-all");
  if (!all) return;
  all.checked = ticked === boxes().length;
  all.indeterminate = ticked > 0 && !all.checked;
  byId("remove-ticked").disabled = !ticked;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of boxes()) box.checked = target.checked;
  showTicks();
});
document.addEventListener("htmx:afterSettle", showTicks);
showTicks();
