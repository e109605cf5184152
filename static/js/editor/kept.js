// Unsaved drafts, kept in the browser. Each visit has a slot of its own, so none overwrites another's work.

import { start } from "./parts.js";

const page = `collex draft ${start.user} ${location.pathname}${location.search}`;
const freshSlot = () => `${page}#${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
let own = freshSlot();

// Storage may be full or forbidden. The question before leaving still protects the work then.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const keep = (work) => storage((slots) => slots.setItem(own, JSON.stringify({ ...work, time: Date.now() })));
export const discard = (slot = own) => storage((slots) => slots.removeItem(slot));

// What this visit has kept so far becomes one of the others.
export function setAside() {
  own = freshSlot();
}

// Those of other visits, the latest first.
export const others = () => storage((slots) => Object.keys(slots)
  .filter((slot) => slot.split("#")[0] === page && slot !== own)
  .map((slot) => ({ ...JSON.parse(slots.getItem(slot)), slot }))
  .sort((a, b) => b.time - a.time)) ?? [];
