// A lexicographer changes a collocation's level in a graded list.

import { alertUser } from "./elements.js";
import { call } from "./requests.js";

let saved = Promise.resolve(); // The arrow keys change a menu at each step, and each must know the one before.

async function save(menu) {
  const { api, database } = menu.closest("table").dataset;
  const level = menu.value;
  try {
    await call("PUT", api, { ...JSON.parse(menu.dataset.key), database, level, seen: menu.dataset.seen });
    menu.dataset.seen = level;
  } catch (refusal) {
    menu.value = menu.dataset.seen = refusal.current ?? menu.dataset.seen;
    alertUser(refusal.message);
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(".graded select")) saved = saved.then(() => save(target));
});
