// The form above a comparison, a list or a picture applies each change at once.
import { closePanel } from "./base.js";

const form = document.getElementById("options");
const { measure, spread, word } = form.elements;
let shownWord = word?.value;

form.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  formData.delete("spread");
  if (spread?.checked && !("noSpread" in measure.selectedOptions[0].dataset)) formData.set("measure", `${measure.value}-spread`);
  if (word?.value !== shownWord) formData.delete("column"); // Another word has other columns.
  shownWord = word?.value;
});

// Some of the form's fields stand in the result.
document.addEventListener("change", ({ target }) => {
  if (target.form !== form || target.type === "search") return;
  // Each measure has a scale of its own.
  if (target === measure || target === spread) form.elements.min_score.value = "";
  // Function words mostly show how two corpora were tagged. Content words make headwords.
  if (target.name === "against" && target.value && form.elements.keyness && !form.elements.pos.value) form.elements.pos.selectedIndex = 1;
  form.requestSubmit();
});

document.addEventListener("htmx:afterSwap", ({ detail }) => detail.target.id === "result" && closePanel());
