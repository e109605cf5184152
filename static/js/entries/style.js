// The house style's form: ordering the headings, and room for one more label.

import { byId } from "../elements.js";

const form = byId("house-style");

form.addEventListener("click", ({ target }) => {
  const { shift } = target.dataset;
  if (!shift) return;
  const [row, rows] = [target.closest("tr"), [...form.querySelectorAll("tbody tr:not([hidden])")]];
  // The neighbour moves, so that the button keeps the focus.
  const other = rows[rows.indexOf(row) + (shift === "up" ? -1 : 1)];
  if (other) row[shift === "up" ? "after" : "before"](other);
});

form.addEventListener("input", ({ target }) => {
  const box = target.parentElement;
  if (target.name !== "label" || box.nextElementSibling) return;
  box.after(box.cloneNode(true));
  box.nextElementSibling.querySelector("[name=label]").value = "";
});
