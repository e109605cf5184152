import { closePanel } from "./base.js";

const form = document.getElementById("sketch-form");
const { measure, spread } = form.elements;
const SPREAD = "-spread";

// The menu, the box for spread and the two plain-language buttons all set one parameter.
const chosenMeasure = () => measure.value + (spread.checked && !("noSpread" in measure.selectedOptions[0].dataset) ? SPREAD : "");

function markSwitch() {
  for (const button of form.querySelectorAll("[data-measure]")) button.ariaPressed = String(button.dataset.measure === chosenMeasure());
}

form.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.formData.delete("spread");
  detail.formData.set("measure", chosenMeasure());
  markSwitch();
});

form.addEventListener("click", ({ target }) => {
  if (!("measure" in target.dataset)) return;
  measure.value = target.dataset.measure.replace(SPREAD, "");
  spread.checked = target.dataset.measure.endsWith(SPREAD);
  measure.dispatchEvent(new Event("change", { bubbles: true }));
});

form.addEventListener("change", ({ target }) => {
  if (target.name === "word") return;
  // Each measure has a scale of its own.
  if (target === measure || target === spread) form.elements.min_score.value = "";
  form.requestSubmit();
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id !== "sketch") return;
  closePanel();
  form.elements.min_freq.placeholder = detail.target.querySelector("[data-min-freq]")?.dataset.minFreq ?? "";
});

markSwitch();
