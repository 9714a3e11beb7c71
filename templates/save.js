// Saves a cloud as it lies on the screen.

const MARGIN = 24;

function pictureOf(cloud) {
  const frame = cloud.getBoundingClientRect();
  const words = [...cloud.querySelectorAll("button")].map((button) => {
    const box = button.getBoundingClientRect();
    const { color, fontSize, fontWeight, fontFamily } = getComputedStyle(button);
    return {
      text: button.textContent.replace(/[\x00-\x1f\ufffe\uffff]/g, " "), // XML allows none of these
      x: box.left - frame.left + box.width / 2 + MARGIN,
      y: box.top - frame.top + box.height / 2 + MARGIN,
      width: box.width, color, fontSize, fontWeight, fontFamily,
    };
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
  const blob = await (format === "svg" ? asSvg : asPng)(pictureOf(cloud));
  element("a", { href: URL.createObjectURL(blob), download: `${name}.${format}` }).click();
}
