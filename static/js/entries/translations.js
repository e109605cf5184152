// One click puts a translation from the evidence into the entry.

import { alertUser } from "../elements.js";
import { nameOf, saved } from "./decide.js";
import { announce, call, changed, inTurn } from "./saving.js";
import { rememberCall } from "./undo.js";

document.addEventListener("click", ({ target }) => {
  const button = target.closest('[data-take][aria-pressed="false"]');
  if (!button) return;
  const [method, path] = button.dataset.take.split(" ");
  const body = JSON.parse(button.dataset.body);
  const show = (taken, answer) => {
    button.ariaPressed = String(taken);
    if (answer?.decision) saved(nameOf(body), answer.decision);
    changed();
  };
  button.ariaPressed = "true";
  inTurn(async () => {
    try {
      const answer = await call(method, path, body);
      show(true, answer);
      rememberCall({ method, path, body }, answer, (last) => show(false, last));
      announce("Saved: the translation");
    } catch ({ message }) {
      button.ariaPressed = "false";
      alertUser(`Not saved. ${message}`);
    }
  });
});
