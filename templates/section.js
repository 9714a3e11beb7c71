// Brings each section to life. Text from the counts enters the page only as text nodes.

const ROWS_AT_FIRST = 25;
const detail = document.getElementById("detail");
const collator = new Intl.Collator("en", { numeric: true });

const number = (value) => value.toLocaleString("en");
const share = (count, total) =>
  total <= 0 ? "" : count > 0 && count / total < 0.001 ? "<0.1%" : `${((100 * count) / total).toFixed(1)}%`;
const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const link = (url, text = url) => element("a", { href: url, target: "_blank", rel: "noreferrer" }, shortened(text, 120));

function showDetail(title, facts) {
  detail.querySelector("h2").textContent = title;
  detail.querySelector("dl").replaceChildren(...facts.filter(([, value]) => value).flatMap(([label, value]) =>
    [element("dt", { dir: "auto" }, label), element("dd", { dir: "auto" }, value)]));
  detail.showModal();
}

class Section {
  constructor(root, data) {
    Object.assign(this, { root, data, group: "", query: "", column: "rank", direction: 1, limit: ROWS_AT_FIRST });
    let rank = 0;
    this.rows = data.rows.map(([key, count, group, url, first, last, spellings], place) => {
      if (!place || count !== data.rows[place - 1][1]) rank = place + 1;
      return { key, count, share: count, group, url, first, last, spellings, rank };
    });
    this.cloud = root.querySelector(".cloud");
    this.headings = [...root.querySelectorAll(".ranking thead th")];
    this.listen();
    this.drawTable();
    this.drawCloud();
  }

  listen() {
    const on = (selector, event, handle) =>
      this.root.querySelectorAll(selector).forEach((target) => target.addEventListener(event, () => handle(target)));
    const change = (state) => Object.assign(this, { limit: ROWS_AT_FIRST }, state).drawTable();
    on("input", "input", (input) => change({ query: searchable(input.value.trim()) }));
    on(".more", "click", () => change({ limit: this.limit * 4 }));
    on("[data-save]", "click", (button) => saveCloud(this.cloud, this.root.dataset.name, button.dataset.save));
    on(".ranking thead th", "click", ({ dataset: { column } }) => {
      const usual = ["count", "share", "last"].includes(column) ? -1 : 1;
      change({ column, direction: column === this.column ? -this.direction : usual });
    });
    on(".group", "change", (picker) => {
      change({ group: picker.value });
      this.drawCloud();
    });
    addEventListener("resize", () => this.cloud.clientWidth !== this.width && this.drawCloud());
    const heat = this.root.querySelector(".heat");
    if (heat) setUpHeatMap(heat, this.root.querySelector(".period"), this.data.months);
  }

  rowsOfGroup() {
    return this.group ? this.rows.filter((row) => row.group === this.group) : this.rows;
  }

  drawCloud() {
    this.width = this.cloud.clientWidth;
    const words = this.group
      ? this.rowsOfGroup().filter((row) => row.count > 0).map((row) => [row.key, row.count])
      : this.data.words;
    drawCloud(this.cloud, words, (key, count) => element("button", {
      type: "button", dir: "auto", title: `${number(count)} ${this.data.unit}`,
      onclick: () => this.describe(key, count, this.rowsOfGroup().filter((row) => row.key === key)),
    }, shortened(key, 60)));
  }

  describe(key, count, rows) {
    const [row] = rows;
    const facts = rows.length === 1 && row.count === count
      ? [["Rank", number(row.rank)], ["Group", row.group], ["First", row.first], ["Last", row.last],
        ["Spellings", row.spellings.join(", ")]]
      : rows.slice(0, 12).map((each) => [shortened(each.group, 80), number(each.count)]);
    showDetail(key, [
      ["Count", number(count)], ["Share", share(count, this.data.total)], ...facts, ["Found on", row?.url && link(row.url)],
    ]);
  }

  drawTable() {
    const { column, direction, query } = this;
    const matches = (row) => (row.text ??= searchable([row.key, row.group, ...row.spellings].join("\n"))).includes(query);
    const compare = ({ [column]: one }, { [column]: other }) =>
      (one === "") - (other === "") || direction * (typeof one === "number" ? one - other : collator.compare(one, other));
    const rows = this.rowsOfGroup().filter((row) => !query || matches(row)).sort(compare);
    const shown = rows.slice(0, this.limit);
    for (const heading of this.headings) {
      heading.ariaSort = heading.dataset.column !== column ? null : direction > 0 ? "ascending" : "descending";
    }
    this.root.querySelector(".ranking tbody").replaceChildren(...shown.map((row) =>
      element("tr", {}, ...this.headings.map((heading) => this.cell(row, heading.dataset.column)))));
    this.root.querySelector("[role=status]").textContent =
      rows.length ? `${number(shown.length)} of ${number(rows.length)}` : "No row on this page matches.";
    this.root.querySelector(".more").hidden = shown.length === rows.length;
  }

  cell(row, column) {
    if (column === "key") {
      const onclick = () => this.describe(row.key, row.count, [row]);
      const others = row.spellings.slice(1, 4).join(", ");
      return element("th", { scope: "row" }, element("button", { type: "button", dir: "auto", onclick }, row.key),
        others && element("small", {}, "also ", element("bdi", {}, others)));
    }
    if (column === "share") {
      const meter = element("span", { className: "meter" });
      meter.style.setProperty("--filled", `${Math.max(0, (100 * row.count) / this.rows[0].count) || 0}%`);
      return element("td", { className: "figure" }, meter, element("span", {}, share(row.count, this.data.total)));
    }
    if (typeof row[column] === "number") return element("td", { className: "figure" }, number(row[column]));
    return element("td", { className: column === "group" ? "text" : "date" }, element("bdi", {}, row[column]));
  }
}

document.documentElement.classList.add("scripted");
detail.querySelector("button").onclick = () => detail.close();
detail.onclick = (event) => event.target === detail && detail.close();
for (const data of document.querySelectorAll(".counts > script[type='application/json']")) {
  new Section(data.parentNode, JSON.parse(data.textContent));
}
