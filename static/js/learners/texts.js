// A script's texts are translated in its template: {{ {"left": _("{count} to go")}|json_script("texts") }}

const texts = JSON.parse(document.getElementById("texts").textContent);

// say("left", {count: 3})
export const say = (key, values = {}) => texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
