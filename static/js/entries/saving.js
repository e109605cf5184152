// Every change goes to the API at once, one after the other, so that they arrive in the order they were made.

import { swallow } from "../base.js";
import { byId, h } from "../elements.js";
import { call as callServer } from "../requests.js";

const team = document.querySelector("meta[name=collex-team]").dataset;
const PATIENCE = 30_000;

export const me = team.user;

export function call(method, path, body = {}) {
  const signal = AbortSignal.timeout(path === "headwords" ? 10 * PATIENCE : PATIENCE);
  return callServer(method, team.api + path, ["GET", "DELETE"].includes(method) ? undefined : body, { signal });
}

// The second click of a double click would undo the first, or hit what has been drawn in its place.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("decide-buttons, .tick, .decide-bar, [data-call]:not(form), [data-step], [data-edit], .to-sense, [data-accept], #bulk button")) swallow(event);
}, true);

let last = Promise.resolve();
let waiting = 0;

export function inTurn(task) {
  waiting += 1;
  const result = last.then(task).finally(() => { waiting -= 1; });
  last = result.catch(() => {});
  return result;
}

export const allSent = () => last;

// What could not be saved, by what it is about. It stays in sight even when its row has gone.
const failures = new Map();

export const failureOf = (subject) => failures.get(subject);

export function setFailure(subject, failure) {
  if (failure) failures.set(subject, failure);
  else if (!failures.delete(subject)) return;
  byId("unsaved")?.remove();
  if (!failures.size) return;
  const all = [...failures.values()];
  const notice = h("div", { id: "unsaved", className: "notice error row", role: "alert" },
    `Not saved: ${all.map((each) => each.label).join(", ")}. ${all.at(-1).message}`,
    h("button", { onclick: () => all.forEach((each) => each.retry()) }, "Retry"),
    h("button", { onclick: () => all.forEach((each) => each.discard()) }, "Give up"));
  document.body.append(notice);
}

export function announce(text) {
  const status = document.querySelector(".decide-bar .saving, .panel-decision [role=status]");
  if (status) status.textContent = status.title = text;
}

export const changed = () => document.dispatchEvent(new Event("entries:changed"));

addEventListener("beforeunload", (event) => {
  if (waiting || failures.size) event.preventDefault();
});
