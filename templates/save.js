// Saves a cloud as it lies on the screen, and the rows as CSV.

const MARGIN = 24;

// A word that is too wide for the cloud wraps, so each of its lines is drawn by itself.
function linesOf(button) {
  const [text, range, lines] = [button.firstChild, new Range(), []];
  for (const { segment, index } of new Intl.Segmenter().segment(text.data)) {
    range.setStart(text, index);
    range.setEnd(text, index + segment.length);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && (left === right || top < (line.top + line.bottom) / 2)) {
      line.text += segment;
      if (left < right) Object.assign(line, { left: Math.min(line.left, left), right: Math.max(line.right, right) });
    } else lines.push({ text: segment, left, right, top, bottom });
  }
  return lines;
}

function pictureOf(cloud) {
  const frame = cloud.getBoundingClientRect();
  const words = [...cloud.querySelectorAll("button")].flatMap((button) => {
    const { color, fontSize, fontWeight, fontFamily } = getComputedStyle(button);
    return linesOf(button).map((line) => ({
      text: line.text.replace(/[\x00-\x1f\ufffe\uffff]/g, " ").trim(), // XML allows none of these
      x: (line.left + line.right) / 2 - frame.left + MARGIN,
      y: (line.top + line.bottom) / 2 - frame.top + MARGIN,
      width: line.right - line.left, color, fontSize, fontWeight, fontFamily,
    }));
  });
  const background = getComputedStyle(cloud.parentNode).backgroundColor;
  return { words, background, width: frame.width + 2 * MARGIN, height: frame.height + 2 * MARGIN };
}

function asSvg({ words, background, width, height }) {
  const node = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
  };
  const texts = words.map((word) => node("text", {
    x: word.x, y: word.y, fill: word.color, "font-size": word.fontSize, "font-weight": word.fontWeight,
    "font-family": word.fontFamily, "text-anchor": "middle", "dominant-baseline": "central",
    textLength: word.width, lengthAdjust: "spacingAndGlyphs", // so that other fonts take the same room
  }, word.text));
  const svg = node("svg", { width, height, viewBox: `0 0 ${width} ${height}` },
    node("rect", { width, height, fill: background }), ...texts);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

function asPng({ words, background, width, height }) {
  const canvas = element("canvas", { width: 2 * width, height: 2 * height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: background, textAlign: "center", textBaseline: "middle" });
  pen.scale(2, 2);
  pen.fillRect(0, 0, width, height);
  for (const word of words) {
    Object.assign(pen, { fillStyle: word.color, font: `${word.fontWeight} ${word.fontSize} ${word.fontFamily}` });
    pen.fillText(word.text, word.x, word.y, word.width);
  }
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function saveCloud(cloud, name, format) {
  download(await (format === "svg" ? asSvg : asPng)(pictureOf(cloud)), `${name}.${format}`);
}

// As the CSV beside the page, which may not have been sent along. No cell can run as a formula.
function saveCsv(rows, name) {
  const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;
  const lines = rows.map(({ key, group, url, count }) => {
    const isLink = /^https?:\/\//.test(group);
    return `${cell(group && !isLink && group !== key ? `${group}: ${key}` : key)},${cell(isLink ? group : url)},${count}\r\n`;
  });
  download(new Blob(["\ufefftag,url,count\r\n", ...lines], { type: "text/csv" }), `${name}.csv`);
}
