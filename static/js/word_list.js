import { byId } from "./elements.js";

const { against, pos } = byId("options").elements;

// Function words mostly show how two corpora were tagged. Content words make headwords.
against.addEventListener("input", () => {
  if (against.value && !pos.value) pos.value = "NOUN,VERB,ADJ,ADV";
});
