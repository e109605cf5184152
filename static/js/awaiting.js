// While the result waits for a worker, as for a word's senses, it is asked for again. It is drawn once that is over.

import { byId } from "./elements.js";
import { send } from "./requests.js";

const PAUSE = 1500;
const waits = (node) => node.querySelector("[data-awaits]");

async function look() {
  const address = location.href;
  if (!waits(document) || document.hidden || document.querySelector("dialog[open]")) return;
  const response = await send("GET", address, undefined, { headers: { "HX-Request": "true" } });
  const html = await response.text();
  if (response.redirected || address !== location.href || waits(new DOMParser().parseFromString(html, "text/html"))) return;
  // The team's scripts draw it themselves, so as to keep the focus.
  if (document.dispatchEvent(new Event("awaited", { cancelable: true }))) htmx.swap(byId("result"), html, { swapStyle: "innerHTML" });
}

(function again() {
  setTimeout(() => look().catch(() => {}).then(again), PAUSE);
})();
