// Sends one blob by the tus protocol. After any interruption it asks how much has arrived, and goes on from there.

import { csrfToken } from "./requests.js";

const FIRST_PIECE = 4 << 20;
const LARGEST_PIECE = 8 << 20; // Larger ones outgrow the server's processor cache, and are slower.
const QUICK_MS = 2000;
const SILENCE_MS = 60_000;
const SIGNED_OUT = "You have been signed out. Sign in again in another tab, and the upload goes on by itself.";

class Refusal extends Error {}
class OutOfTurn extends Error {}

export class Transfer {
  url = null;
  sent = 0;
  stored = 0;
  done = false;
  trouble = "";
  #requests = new Set();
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
        this.#abort();
        if (error instanceof Refusal) throw error;
        // A file that has changed on disk fails just as a lost connection does.
        await this.blob.slice(this.stored, this.stored + 2 * LARGEST_PIECE).arrayBuffer().catch(() => {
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
    this.#abort();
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
    this.sent = this.stored = 0;
    this.#confirm(answer);
    // A quick line has two large pieces under way, so it is busy while the server stores one of them.
    // A slow one has a single small piece, and loses little when it breaks.
    let [earlier, quick] = [null, false];
    for (let start = this.stored; start < this.blob.size && !this.#stopped; ) {
      const piece = this.blob.slice(start, start + (quick ? LARGEST_PIECE : FIRST_PIECE));
      const began = performance.now();
      const stored = this.#sendPiece(piece, start, earlier);
      stored.catch(() => {}); // The piece before it may end the sending first.
      await earlier;
      if (!quick) await stored;
      [earlier, start, quick] = [stored, start + piece.size, performance.now() - began < QUICK_MS];
    }
    await earlier;
  }

  async #sendPiece(piece, start, earlier) {
    const headers = { "Upload-Offset": start, "Upload-Wait": 1, "Content-Type": "application/offset+octet-stream" };
    const onSent = (loaded) => {
      this.sent = Math.max(this.sent, start + loaded);
      this.onChange();
    };
    const send = () => this.#ask("PATCH", this.url, headers, piece, onSent);
    const answer = await send().catch((error) => {
      if (error instanceof OutOfTurn && earlier) return earlier.then(send);
      throw error;
    });
    this.#confirm(answer);
  }

  #confirm(answer) {
    this.stored = Math.max(this.stored, Number(answer.getResponseHeader("Upload-Offset")));
    this.sent = Math.max(this.sent, this.stored);
    this.done = this.stored === this.blob.size;
    this.trouble = "";
    this.onChange();
  }

  #abort() {
    for (const request of this.#requests) request.abort();
  }

  // XMLHttpRequest, since fetch does not tell how much it has sent.
  #ask(method, url, headers = {}, body = null, onSent = () => {}) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      this.#requests.add(request);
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
        onSent(loaded);
      };
      request.onloadend = () => {
        clearTimeout(silence);
        this.#requests.delete(request);
        const { status, responseText } = request;
        if ((status >= 200 && status < 300) || (status === 404 && method === "HEAD")) resolve(request);
        // A piece is more than a visitor may send, and that refusal comes as JSON.
        else if (status === 401 || status === 403 || (status === 413 && responseText.startsWith("{"))) reject(new Error(SIGNED_OUT));
        else if (status === 400 || status === 413) reject(new Refusal(responseText.startsWith("<") ? "A proxy in front of Collex refuses uploads of this size. Tell the administrator." : responseText));
        else if (status === 409) reject(new OutOfTurn());
        else reject(new Error(status === 507 ? responseText : ""));
      };
      listen();
      request.send(body);
    });
  }
}
