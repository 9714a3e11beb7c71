// Lets a heat map show the months of one year, or of all years together.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

function setUpHeatMap(table, picker, timelines) {
  const original = [...table.children];
  const corner = table.querySelector("th").textContent;
  const months = Object.values(timelines).flatMap(Object.keys).filter((month) => month.length === 7);
  if (!months.length) picker.parentNode.hidden = true;
  picker.add(new Option("By month, all years together", "-"));
  for (const year of [...new Set(months.map((month) => month.slice(0, 4)))].sort()) {
    picker.add(new Option(`Months of ${year}`, `${year}-`));
  }
  picker.onchange = () => table.replaceChildren(...(picker.value ? monthTable(timelines, picker.value, corner) : original));
}

function monthTable(timelines, year, corner) {
  const rows = Object.entries(timelines).map(([group, timeline]) => {
    const counts = MONTHS.map(() => 0);
    for (const [month, count] of Object.entries(timeline)) {
      if (month.includes(year)) counts[month.slice(5) - 1] += count;
    }
    return { group, counts };
  });
  const top = Math.max(...rows.flatMap((row) => row.counts));
  const cell = (count) => count > 0
    ? element("td", { className: `heat-${Math.ceil(6 * Math.sqrt(count / top))}` }, number(count))
    : element("td");
  const heading = (text, scope) => element("th", { scope }, element("bdi", {}, shortened(text, 40)));
  return [
    element("thead", {}, element("tr", {}, ...[corner, ...MONTHS].map((text) => heading(text, "col")))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, heading(row.group, "row"), ...row.counts.map(cell)))),
  ];
}
