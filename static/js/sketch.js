// The sketch's form: its folded settings, and the switch between frequent and typical.

import { byId } from "./elements.js";

const form = byId("options");
const { measure, spread, min_freq: leastCofreq } = form.elements;
const toggle = form.querySelector("[aria-controls=settings]");

toggle.addEventListener("click", () => {
  byId("settings").hidden = toggle.ariaExpanded === "true";
  toggle.ariaExpanded = String(!byId("settings").hidden);
});

form.addEventListener("click", ({ target }) => {
  if (!("measure" in target.dataset)) return;
  measure.value = target.dataset.measure;
  spread.checked = false;
  for (const type of ["input", "change"]) measure.dispatchEvent(new Event(type, { bubbles: true }));
});

function follow() {
  for (const button of form.querySelectorAll("[data-measure]")) {
    button.ariaPressed = String(button.dataset.measure === measure.value && !(measure.value && spread.checked));
  }
  leastCofreq.placeholder = document.querySelector("[data-min-freq]")?.dataset.minFreq ?? "";
}

form.addEventListener("change", follow);
byId("result").addEventListener("htmx:afterSettle", ({ target, currentTarget }) => {
  if (target !== currentTarget) return;
  follow();
  // The focus has gone from a folded column's link to that column.
  if (document.activeElement.matches(".fold")) document.activeElement.closest(".column").scrollIntoView({ block: "nearest" });
});
follow();
