// What every page does: safe requests, visible failures, menus, confirmations and the side panel.

import { alertUser, byId } from "./elements.js";
import { NO_ANSWER, csrfToken, failureOf, pauseFor } from "./requests.js";

// Back must show the present state, and not the page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// A preview answers a form. Back must not offer to send that form again.
if (document.querySelector("form[data-previews]")) history.replaceState(null, "", location.href);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "get") return;
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken"); // It may date from an earlier sign-in.
});
document.addEventListener("htmx:sendError", () => alertUser(NO_ANSWER));
const latest = new WeakMap(); // By its target, the request that counts.
document.addEventListener("htmx:beforeSend", ({ detail }) => latest.set(detail.target, detail.xhr));
// Other refusals with this status are results to show.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isEarly = detail.xhr.status === 409 && detail.xhr.getResponseHeader("Retry-After");
  if (isEarly && detail.requestConfig.verb === "get") Object.assign(detail, { shouldSwap: false, isError: true });
}, true);
document.addEventListener("htmx:responseError", async ({ detail: { xhr, target, pathInfo, requestConfig } }) => {
  const pause = pauseFor(xhr.status, xhr.getResponseHeader("Retry-After"));
  const notice = alertUser(failureOf(xhr), pause ? "" : ".error");
  if (!pause) return;
  await pause;
  if (target.isConnected && latest.get(target) === xhr) {
    await htmx.ajax("get", pathInfo.requestPath, { source: requestConfig.elt, target }).catch(() => {});
  }
  notice.remove();
});

export function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

// A double click on a button that sends something counts once, even if the next page has come between the two.
addEventListener("click", (event) => {
  const button = event.detail > 1 && event.target.closest("button");
  if (button && ((button.form && button.type === "submit") || button.matches(".primary, .danger"))) swallow(event);
}, true);

// A form that is on its way is not sent again. The page stays if the user stops it, so the wait has an end.
const PATIENCE_MS = 20_000;
const sentAt = new WeakMap();

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (event.timeStamp - sentAt.get(event.target) < PATIENCE_MS || (question && !confirm(question))) swallow(event);
}, true);
addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || target.getAttribute("method") !== "post") return;
  sentAt.set(target, performance.now());
  target.elements.csrfmiddlewaretoken.value = csrfToken();
});
addEventListener("input", ({ target }) => sentAt.delete(target.form));

// With a key held down, a click opens the link elsewhere, as any other does.
export function onLink(selector, follow) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest(selector);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(link, event);
  });
}

// A link with data-panel opens beside the page. Opened in a new tab, it is a page of its own.
let opener = null;

function markOpener(link) {
  opener?.removeAttribute("aria-expanded");
  opener = link;
  opener?.setAttribute("aria-expanded", "true");
}

export async function openPanel(link) {
  const panel = byId("panel");
  if (!panel.contains(link)) markOpener(link);
  const request = htmx.ajax("get", link.getAttribute("href"), { source: panel, target: "#panel-content", swap: "innerHTML" });
  if (!await request.then(() => true, () => false)) return; // It failed, or a later click overtook it.
  panel.hidden = false;
  panel.scrollTop = 0;
  opener?.scrollIntoView({ block: "nearest" });
}

export function closePanel() {
  const panel = byId("panel");
  if (!panel || panel.hidden) return;
  if (panel.contains(document.activeElement)) opener?.focus();
  panel.hidden = true;
  markOpener(null);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}

// A menu opens to the left, unless it has no room there.
document.addEventListener("toggle", ({ target }) => {
  const items = target.querySelector(":scope > .menu-items");
  if (items?.getBoundingClientRect().left < 0) items.classList.add("start");
}, true);

document.addEventListener("click", (event) => {
  closeMenus(event.target);
  // Scripts may have changed the address since the link was written.
  if (event.target.matches(".corpus-name ~ .account #sign-in")) event.target.search = new URLSearchParams({ next: location.pathname + location.search });
  if (event.target.closest(".panel-close")) closePanel();
  event.target.closest("[data-close]")?.closest("dialog").close();
});

// From the keyboard, the next Tab should lead into the panel.
onLink("body:has(#panel) a[data-panel]", (link, { detail }) => openPanel(link).then(() => detail === 0 && byId("panel").focus()));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  closeMenus(null);
  closePanel();
});
