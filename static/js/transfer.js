// Sends one blob by the tus protocol. After any interruption it asks how much has arrived, and goes on from there.

import { csrfToken } from "./base.js";

const FIRST_PIECE = 4 << 20;
const LARGEST_PIECE = 8 << 20; // Larger ones outgrow the server's processor cache, and are slower.
const SILENCE_MS = 60_000;

class Refusal extends Error {}

export class Transfer {
  url = null;
  sent = 0;
  stored = 0;
  done = false;
  trouble = "";
  #request = null;
  #stopped = false;

  // With a `memory`, the sending is found again after the page was closed.
  constructor(endpoint, blob, memory, onChange) {
    Object.assign(this, { endpoint, blob, memory, onChange });
    this.url = memory && localStorage.getItem(memory);
  }

  get key() {
    return this.url?.split("/").pop() ?? null;
  }

  async run() {
    for (let pause = 500; !this.done && !this.#stopped; pause = Math.min(2 * pause, 5000)) {
      try {
        await this.#send();
      } catch (error) {
        if (this.#stopped) return;
        if (error instanceof Refusal) throw error;
        // A file that has changed on disk fails just as a lost connection does.
        await this.blob.slice(this.stored, this.stored + LARGEST_PIECE).arrayBuffer().catch(() => {
          throw new Refusal("A file was changed or moved, or cannot be read. Choose it again.");
        });
        this.trouble = error.message || "The connection is lost. The upload goes on by itself once it is back.";
        this.onChange();
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }

  stop() {
    this.#stopped = true;
    this.#request?.abort();
    this.forget();
    if (this.url) this.#ask("DELETE", this.url).catch(() => {}); // Else the server deletes it later.
  }

  forget() {
    if (this.memory) localStorage.removeItem(this.memory);
  }

  async #send() {
    let answer = this.url && (await this.#ask("HEAD", this.url));
    if (!answer || answer.status === 404) {
      answer = await this.#ask("POST", this.endpoint, { "Upload-Length": this.blob.size });
      this.url = answer.getResponseHeader("Location");
      if (this.memory) localStorage.setItem(this.memory, this.url);
    }
    for (let piece = FIRST_PIECE; !this.#stopped; ) {
      this.sent = this.stored = Number(answer.getResponseHeader("Upload-Offset"));
      this.done = this.stored === this.blob.size;
      this.trouble = "";
      this.onChange();
      if (this.done) return;
      const began = performance.now();
      const headers = { "Upload-Offset": this.stored, "Content-Type": "application/offset+octet-stream" };
      answer = await this.#ask("PATCH", this.url, headers, this.blob.slice(this.stored, this.stored + piece));
      // Large pieces spare a quick line round trips, and small ones lose little on a slow one.
      piece = performance.now() - began < 2000 ? Math.min(2 * piece, LARGEST_PIECE) : FIRST_PIECE;
    }
  }

  // XMLHttpRequest, since fetch does not tell how much it has sent.
  #ask(method, url, headers = {}, body = null) {
    return new Promise((resolve, reject) => {
      const request = (this.#request = new XMLHttpRequest());
      let silence;
      const listen = () => {
        clearTimeout(silence);
        silence = setTimeout(() => request.abort(), SILENCE_MS);
      };
      request.open(method, url);
      for (const [name, value] of Object.entries({ "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken(), ...headers })) {
        request.setRequestHeader(name, value);
      }
      request.upload.onprogress = ({ loaded }) => {
        listen();
        this.sent = this.stored + loaded;
        this.onChange();
      };
      request.onloadend = () => {
        clearTimeout(silence);
        const { status, responseText } = request;
        if ((status >= 200 && status < 300) || (status === 404 && method === "HEAD")) resolve(request);
        else if (status === 401 || status === 403) reject(new Refusal("You have been signed out. Reload the page, and choose the same files again."));
        else if (status === 400 || status === 413) reject(new Refusal(responseText.startsWith("<") ? "A proxy in front of Collex refuses uploads of this size. Tell the administrator." : responseText));
        else reject(new Error(status === 507 ? responseText : ""));
      };
      listen();
      request.send(body);
    });
  }
}
