// The list of databases: describes the chosen preset, asks for a new name, and keeps menus open during a build.

import { byId } from "../elements.js";

const preset = byId("preset");
const dialog = byId("rename");

function describePreset() {
  byId("preset-description").textContent = preset.selectedOptions[0].dataset.description;
}

if (preset) {
  preset.addEventListener("change", describePreset);
  describePreset();
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-rename]")) return;
  dialog.querySelector("form").setAttribute("action", target.form.getAttribute("action"));
  dialog.querySelector("#new-name").value = target.dataset.rename;
  dialog.showModal();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.querySelector(".menu[open]")) detail.shouldSwap = false;
});
