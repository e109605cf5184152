// Suggests words as they are typed. In the static site this is the whole search, so it follows finding.py.
// It is no module, since a page that is opened from a folder may not load any.
(() => {
  const SHORTEST_STEM = 3, LONGEST_ENDING = 4, MOST_PIECES = 8;
  const form = document.querySelector("form[data-words]");
  const box = form.elements.word;
  const list = document.getElementById("suggestions");
  const outcome = document.getElementById("outcome");
  const { folder } = form.dataset;
  let loading, words, letters, most, files;
  const byKey = new Map();

  function load() {
    return (loading ??= new Promise((resolve) => {
      const onload = () => {
        ({ words, letters, most, files } = window.dictionaryWords);
        words = words.map(([word, isHeadword, keys]) => ({ word, isHeadword, keys }));
        words.forEach(({ keys }, at) => keys.forEach((key) => byKey.set(key, [...(byKey.get(key) ?? []), at])));
        resolve();
      };
      document.head.append(Object.assign(document.createElement("script"), { src: form.dataset.words, onload }));
    }));
  }

  const lower = (text) => text.normalize("NFC").trim().toLowerCase();

  function plain(text) {
    const same = (some) => [...some].map((sign) => letters[sign] ?? sign).join("");
    const bare = same(lower(text)).normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
    return bare.replace(/\s+/g, " ").trim();
  }

  // Each is a position and its faults.
  function ranked(found) {
    const order = (one, other) => one.map((fault, at) => fault - other[at]).slice(1).find(Boolean) ?? one[0] - other[0];
    return [...new Set(found.sort(order).map(([at]) => at))];
  }

  // Two swapped letters are one slip.
  function slipsBetween(one, other) {
    const rows = [Array.from({ length: other.length + 1 }, (_, at) => at)];
    for (let i = 1; i <= one.length; i++) {
      const row = (rows[i] = [i]);
      for (let j = 1; j <= other.length; j++) {
        row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (one[i - 1] !== other[j - 1]));
        if (i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    return rows[one.length][other.length];
  }

  function spelled(typed) {
    const key = plain(typed);
    return ranked((byKey.get(key) ?? []).map((at) => [at, lower(words[at].word) !== lower(typed), words[at].keys[0] !== key, !words[at].isHeadword]));
  }

  function begun(key) {
    return ranked(words.flatMap(({ isHeadword, keys: [own] }, at) => (own.startsWith(key) || own.includes(` ${key}`) ? [[at, !isHeadword, own.length]] : [])));
  }

  function near(key) {
    const slips = (key.length > 2) + (key.length > 5);
    const rivals = [...byKey.keys()].filter((each) => Math.abs(each.length - key.length) <= slips);
    const costs = rivals.map((each) => [each, slipsBetween(key, each)]).filter(([, cost]) => cost <= slips);
    for (let size = 1; size <= Math.min(LONGEST_ENDING, key.length - SHORTEST_STEM); size++) costs.push([key.slice(0, -size), size]);
    return ranked(costs.flatMap(([each, cost]) => (byKey.get(each) ?? []).map((at) => [at, cost, !words[at].isHeadword])));
  }

  function guessed(typed) {
    const key = plain(typed);
    if (!key) return [];
    const found = begun(key);
    if (found.length < most) found.push(...near(key));
    if (found.length || !key.includes(" ")) return found;
    const best = key.split(" ").slice(0, MOST_PIECES).flatMap((piece) => spelled(piece)[0] ?? near(piece).slice(0, 1));
    return best.sort((one, other) => words[other].isHeadword - words[one].isHeadword);
  }

  function addressOf(at) {
    if (folder) return folder + files[at];
    const fields = new URLSearchParams(new FormData(form));
    fields.set("word", words[at].word);
    return `?${fields}`;
  }

  async function suggest() {
    await load();
    const found = [...new Set([...spelled(box.value), ...guessed(box.value)])].slice(0, most);
    list.replaceChildren(...found.map((at) => {
      const item = document.createElement("li");
      item.append(Object.assign(document.createElement("a"), { href: addressOf(at), textContent: words[at].word, dir: "auto" }));
      return item;
    }));
    list.hidden = !found.length;
    outcome.textContent = found.length || !box.value.trim() ? "" : outcome.dataset.nothing;
  }

  box.addEventListener("focus", load);
  box.addEventListener("input", suggest);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" || list.hidden) return;
    event.preventDefault();
    list.querySelector("a").focus();
  });
  // Without a server, a sure word is opened, and a guess is left to the reader.
  form.addEventListener("submit", async (event) => {
    if (!folder) return;
    event.preventDefault();
    await suggest();
    const [sure] = spelled(box.value);
    if (sure === undefined) list.querySelector("a")?.focus();
    else location.href = addressOf(sure);
  });
})();
