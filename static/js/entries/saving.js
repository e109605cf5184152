// Every change goes to the API at once, one after the other, so that they arrive in the order they were made.

import { csrfToken } from "../requests.js";

const team = document.querySelector("meta[name=collex-team]").dataset;
const PATIENCE = 30_000;
const CAUSES = {
  403: "You may not do this, or you have been signed out. Sign in again in another tab, then retry.",
  404: "This no longer exists, or you have been signed out. Sign in again in another tab, then retry.",
};

export const me = team.user;

export class Refusal extends Error {
  constructor(message, status = 0, current = undefined) {
    super(message);
    Object.assign(this, { status, current });
  }
}

// Signing in again in another tab changes the token, and only the cookie knows.
const token = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? csrfToken();

export async function call(method, path, body) {
  let response;
  try {
    response = await fetch(team.api + path, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": token() },
      body: method === "GET" || method === "DELETE" ? undefined : JSON.stringify(body ?? {}),
      signal: AbortSignal.timeout(path === "headwords" ? 10 * PATIENCE : PATIENCE),
    });
    if (response.ok) return response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal("Collex does not answer.");
  }
  const { detail, current } = await response.json().catch(() => ({}));
  const aboutAccess = /^(There is no such corpus|This takes the role|Sign in)/.test(detail ?? "");
  const message = (aboutAccess ? CAUSES[response.status] : detail) ?? "Something went wrong on the server.";
  throw new Refusal(message, response.status, current);
}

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
  document.getElementById("unsaved")?.remove();
  if (!failures.size) return;
  const all = [...failures.values()];
  const notice = element("div", { id: "unsaved", className: "notice error row", role: "alert" },
    `Not saved: ${all.map((each) => each.label).join(", ")}. ${all.at(-1).message}`,
    element("button", { onclick: () => all.forEach((each) => each.retry()) }, "Retry"),
    element("button", { onclick: () => all.forEach((each) => each.discard()) }, "Give up"));
  document.body.append(notice);
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function announce(text) {
  const status = document.querySelector(".decide-bar .saving, .panel-decision [role=status]");
  if (status) status.textContent = status.title = text;
}

export const changed = () => document.dispatchEvent(new Event("entries:changed"));

addEventListener("beforeunload", (event) => {
  if (waiting || failures.size) event.preventDefault();
});
