// Asking the server. A failure is a Refusal, whose message is fit to show.

export const NO_ANSWER = "Collex does not answer. Check that it is still running.";
const CAUSES = {
  401: "You have been signed out. Sign in again in another tab, then retry.",
  403: "You may not do this, or you have been signed out. Sign in again in another tab, then retry.",
  404: "This no longer exists, or you have been signed out. Sign in again in another tab, then retry.",
  429: "You have asked for more than visitors may. Wait a moment, or sign in.",
};

export class Refusal extends Error {
  constructor(message, status = 0, current = undefined) {
    super(message);
    Object.assign(this, { status, current });
  }
}

export const causeOf = (status) => CAUSES[status] ?? "Something went wrong on the server. Try again.";
export const failureOf = (xhr) => (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") ? xhr.responseText : causeOf(xhr.status));

// Signing in again in another tab changes the token, and only the cookie knows.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrfToken ?? "";

// While a corpus is being prepared, a promise that it is time to ask again.
export const pauseFor = (status, seconds) => status === 409 && seconds && new Promise((resolve) => { setTimeout(resolve, 1000 * seconds); });

// The body goes as JSON. `options` are fetch's own.
export async function send(method, address, body, options = {}) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), ...options.headers };
  const response = await fetch(address, { method, body: body && JSON.stringify(body), ...options, headers }).catch(() => {
    throw new Refusal(NO_ANSWER);
  });
  if (response.ok) return response;
  const pause = pauseFor(response.status, response.headers.get("Retry-After"));
  if (pause) return pause.then(() => send(method, address, body, options));
  const { detail, current } = await response.json().catch(() => ({}));
  // These are worded for programs, and a person has most likely been signed out.
  const aboutAccess = /^(There is no such corpus|This takes (the role|an account)|Sign in)/.test(detail ?? "");
  throw new Refusal(!detail || aboutAccess ? causeOf(response.status) : detail, response.status, current);
}

export async function call(...request) {
  const response = await send(...request);
  return response.status === 204 ? null : response.json().catch(() => { throw new Refusal(NO_ANSWER); });
}
