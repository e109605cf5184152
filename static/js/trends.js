// Marks the rows of a sketch that have changed over time, once the rows are on the screen.

import { h } from "./elements.js";
import { call } from "./requests.js";

const SIGNS = { new: "new", rising: "↗", falling: "↘", gone: "gone" };
const NAMING = ["type", "role", "preposition", "collocate", "collocate_pos"];

async function markRows() {
  const source = document.querySelector("[data-marks]:not([aria-busy])");
  if (!source) return;
  source.ariaBusy = "true";
  const changed = await call("GET", source.dataset.marks + source.search).catch(() => []);
  const byRow = new Map(changed.map((each) => [JSON.stringify(each.row), each]));
  for (const link of source.isConnected ? document.querySelectorAll(".column a.collocate:not(:has(+ .trend))") : []) {
    const parameters = new URLSearchParams(link.search);
    const { direction, change } = byRow.get(JSON.stringify(NAMING.map((name) => parameters.get(name) ?? ""))) ?? {};
    if (!direction || parameters.has("sense")) continue;
    const title = `${direction}${SIGNS[direction] === direction ? "" : ` ${change}`} among the headword's uses`;
    link.after(h(`span.trend.${direction}`, { title, role: "img", ariaLabel: direction }, SIGNS[direction]));
  }
  source.ariaBusy = "false";
}

document.addEventListener("htmx:load", markRows);
markRows();
