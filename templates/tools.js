// Text from the counts enters the page only as text nodes.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? characters.slice(0, length - 1).join("") + "…" : text;
}

const dataIn = (script) => JSON.parse(script.textContent);
const number = (value) => value.toLocaleString("en");
const counted = (value, [one, many]) => `${number(value)} ${value === 1 ? one : many}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const share = (count, total) =>
  total <= 0 ? "" : count > 0 && count / total < 0.001 ? "<0.1%" : `${((100 * count) / total).toFixed(1)}%`;

function link(url, text = url) {
  const shown = shortened(text, 120);
  return /^https?:\/\//.test(url)
    ? element("a", { href: url, target: "_blank", rel: "noreferrer", dir: "auto" }, shown)
    : element("bdi", {}, shown);
}

// Unicode does not take these apart into a letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", "’": "'", "‘": "'", ʼ: "'" };

function searchable(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[^\x00-\x7f]/g, (letter) => PLAIN[letter] ?? letter).replace(/[^\S\n]+/g, " ").trim();
}

// The commands that give what the page has no room for. Each is a list of words, without the site.
function commandLine(...commands) {
  const { site, pseudonymous } = dataIn(document.getElementById("site"));
  const quoted = (word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const lines = commands.map(([name, ...rest]) => {
    const hidden = [...rest.filter((word) => !word.startsWith("--author")), ...(name === "export" ? ["--pseudonyms"] : [])];
    return ["crawl-and-count", name, ...(pseudonymous ? ["SITE", ...hidden] : [site, ...rest])].map(quoted).join(" ");
  });
  return element("span", {}, element("code", {}, lines.join(" && ")), " with the run's own --out, if it had one.");
}

function download(blob, name) {
  element("a", { href: URL.createObjectURL(blob), download: name }).click();
}
