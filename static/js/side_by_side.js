// Mending links by keyboard: the arrows move among the sentences, Space ticks, Enter links, Delete unlinks.

import { byId } from "./elements.js";

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches(".side-by-side input") || event.altKey || event.ctrlKey || event.metaKey) return;
  const own = [...document.getElementsByName(target.name)];
  const across = (name) => target.closest("tr").querySelector(`[name=${name}]`);
  const next = {
    ArrowUp: own[own.indexOf(target) - 1],
    ArrowDown: own[own.indexOf(target) + 1],
    ArrowLeft: across("left"),
    ArrowRight: across("right"),
  }[key];
  if (key === "Delete") byId("unlink").click();
  if (!next) return;
  event.preventDefault();
  next.focus();
});
