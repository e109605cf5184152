import { byId } from "./elements.js";

const form = byId("options");
const { pos } = form.elements;

// Function words mostly show how two corpora were tagged. Content words make headwords.
form.addEventListener("input", ({ target }) => {
  if (target.name.startsWith("against") && target.value && !pos.value) pos.value = "NOUN,VERB,ADJ,ADV";
});
