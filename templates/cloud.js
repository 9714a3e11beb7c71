// Packs words along a spiral. Nothing is random, so they lie the same way on every load.

const SMALLEST_FONT = 12;
const GAP = 6;

// `words` have a `count`, largest first. `makeButton` gives the element of each.
function drawCloud(cloud, words, makeButton) {
  const width = cloud.clientWidth;
  const height = Math.min(Math.max(width * 0.44, 340), 470);
  const shown = words.slice(0, Math.max(45, Math.round(width / 7)));
  const leader = words.find((word) => !word.isMany) ?? words[0]; // a name that many share is never the largest
  const scales = shown.map((word) => Math.min(Math.sqrt(word.count / leader.count), word.isMany ? 0.7 : 1));
  const items = shown.map((word, place) =>
    element("li", { className: `size-${Math.round(20 * scales[place])}${word.isMany ? " many" : ""}` }, makeButton(word)));
  items.forEach((item, place) => (item.firstChild.tabIndex = place ? -1 : 0));
  cloud.classList.add("packed");
  cloud.replaceChildren(...items);

  const measure = (largest) => {
    items.forEach((item, place) => (item.style.fontSize = `${Math.max(SMALLEST_FONT, largest * scales[place])}px`));
    return items.map((item) => item.getBoundingClientRect());
  };
  const boxes = measure(largestFont(measure(SMALLEST_FONT), scales, width, height));
  const placed = [];
  for (const box of boxes) placed.push(findPlace(box, placed, width, width / height));

  const top = Math.min(0, ...placed.map((box) => box.top));
  const bottom = Math.max(0, ...placed.map((box) => box.bottom));
  const left = Math.min(0, ...placed.map((box) => box.left));
  const right = Math.max(0, ...placed.map((box) => box.right));
  const fullHeight = Math.max(bottom - top, 160);
  placed.forEach((box, place) => {
    items[place].style.left = `${box.left + (width - left - right) / 2}px`;
    items[place].style.top = `${box.top + (fullHeight - top - bottom) / 2}px`;
  });
  cloud.style.height = `${fullHeight}px`;
}

// The size of the largest word at which all of them about fill the room. `boxes` are at the smallest size.
function largestFont(boxes, scales, width, height) {
  for (let size = Math.min(124, width / 5); size > 26; size *= 0.96) {
    const grown = boxes.map((box, place) => {
      const growth = Math.max(1, (size * scales[place]) / SMALLEST_FONT);
      return { width: box.width * growth + GAP, height: box.height * growth };
    });
    const area = grown.reduce((sum, box) => sum + box.width * box.height, 0);
    if (area <= 0.66 * width * height && grown.every((box) => box.width <= 0.96 * width)) return size;
  }
  return 26; // a word that is still too wide wraps
}

function findPlace({ width, height }, placed, room, stretch) {
  const slack = Math.max(0, (room - width) / 2);
  for (let angle = 0; ; angle += Math.min(0.3, 6 / (1 + angle * 0.6))) {
    const x = Math.cos(angle) * angle * 0.6 * stretch;
    const y = Math.sin(angle) * angle * 0.6;
    const left = Math.max(-slack, Math.min(slack, x)) - width / 2;
    const box = { left, right: left + width, top: y - height / 2, bottom: y + height / 2 };
    const touches = (other) =>
      box.left < other.right + GAP && other.left < box.right + GAP &&
      box.top < other.bottom + 0.5 && other.top < box.bottom + 0.5;
    if (!placed.some(touches)) return box;
  }
}

// The cloud is one stop for the Tab key. The arrow keys go through its words, from the largest.
function moveWithArrows(cloud) {
  cloud.addEventListener("keydown", (event) => {
    const buttons = [...cloud.querySelectorAll("button")];
    const place = buttons.indexOf(event.target);
    const places = { ArrowRight: place + 1, ArrowDown: place + 1, ArrowLeft: place - 1, ArrowUp: place - 1, Home: 0, End: -1 };
    if (!(event.key in places)) return;
    event.preventDefault();
    const next = buttons.at(places[event.key] % buttons.length);
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}
