// A section's table, with its search and its sorting.

const ROWS_AT_FIRST = 25;
const collator = new Intl.Collator("en", { numeric: true });
const SORTED_BY = { rank: "order", share: "count" };

class Ranking {
  // `describe` is called with a row that the reader has chosen.
  constructor(root, describe) {
    Object.assign(this, { root, describe, query: "", column: "rank", direction: 1, limit: ROWS_AT_FIRST });
    this.headings = [...root.querySelectorAll(".ranking thead th")];
    this.body = root.querySelector(".ranking tbody");
    this.more = root.querySelector(".more");
    root.querySelector("[type=search]").oninput = ({ target }) => this.change({ query: searchable(target.value) });
    this.more.onclick = () => {
      const next = this.limit;
      this.change({ limit: next * 4 });
      if (this.more.hidden) this.body.rows[next]?.querySelector("button").focus();
    };
    for (const heading of this.headings) {
      const { column } = heading.dataset;
      const usual = ["count", "share", "last"].includes(column) ? -1 : 1;
      heading.onclick = () => this.change({ column, direction: column === this.column ? -this.direction : usual });
    }
  }

  change(state) {
    Object.assign(this, { limit: ROWS_AT_FIRST }, state);
    const { column, direction, query, figures } = this;
    const field = SORTED_BY[column] ?? column;
    const matches = (row) => (row.text ??= searchable([row.key, row.group, ...row.spellings].join("\n"))).includes(query);
    const compare = ({ [field]: one }, { [field]: other }) =>
      (one === "") - (other === "") || direction * (typeof one === "number" ? one - other : collator.compare(one, other));
    const rows = figures.rows.filter((row) => !query || matches(row)).sort(compare);
    const shown = rows.slice(0, this.limit);
    for (const heading of this.headings) {
      heading.ariaSort = heading.dataset.column !== column ? null : direction > 0 ? "ascending" : "descending";
    }
    this.body.replaceChildren(...shown.map((row) =>
      element("tr", {}, ...this.headings.map((heading) => this.cell(row, heading.dataset.column)))));
    const among = query ? rows.length : figures.rowCount ?? rows.length;
    this.root.querySelector("[role=status]").textContent =
      rows.length ? `${number(shown.length)} of ${number(among)}` : "No row on this page matches.";
    this.more.hidden = shown.length === rows.length;
  }

  cell(row, column) {
    if (column === "key") {
      const others = row.spellings.slice(1, 4).join(", ");
      const hasGroup = this.headings.some((heading) => heading.dataset.column === "group");
      return element("th", { scope: "row" },
        element("button", { type: "button", dir: "auto", onclick: () => this.describe(row) }, row.key),
        row.isMany ? element("small", { className: "mark" }, "many people") : "",
        others && element("small", {}, "also ", element("bdi", {}, others)),
        hasGroup && row.group !== row.key ? element("small", { className: "on-phones", dir: "auto" }, row.group.replace(/^https?:\/\//, "")) : "");
    }
    if (column === "share") {
      const meter = element("span", { className: "meter" });
      meter.style.setProperty("--filled", `${Math.max(0, (100 * row.count) / this.figures.rows[0].count) || 0}%`);
      return element("td", { className: "figure" }, meter, element("span", {}, share(row.count, this.figures.total)));
    }
    if (column === "rank" || column === "count") {
      return element("td", { className: "figure" }, row[column] === undefined ? "–" : number(row[column]));
    }
    return element("td", { className: column === "group" ? "text" : "date" }, element("bdi", {}, row[column]));
  }
}
