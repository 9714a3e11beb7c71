// One extractor's counts, and its figures for a period and a group. Totals never depend on which rows the page holds.

class Counts {
  constructor(data) {
    const unpacked = (packed) => packed.flatMap((place, at) => (at % 2 ? [] : [[data.calendar[place], packed[at + 1]]]));
    this.data = data;
    this.many = new Set(data.many);
    this.timeline = unpacked(data.timeline);
    this.rows = data.rows.map(([key, count, group, url, first, last, spellings, months]) =>
      ({ key, count, group, url, first, last, spellings, months: unpacked(months), isMany: this.many.has(key) }));
    this.keys = data.keys.map(([key, months]) => ({ key, months: unpacked(months), isMany: this.many.has(key) }));
    this.groups = new Map(data.groups.map(([name, count, rowCount, months]) => [name, { count, rowCount, months: unpacked(months) }]));
    this.isDated = this.timeline.length > 0;
  }

  within(period, groupName) {
    const isNarrowed = this.isDated && !period.isAll;
    const countOf = ({ count, months }) => (isNarrowed ? sum(months.map(([month, each]) => period.covers(month) * each)) : count);
    const recounted = (rows) => (isNarrowed ? rows.map((row) => ({ ...row, count: countOf(row) })).filter((row) => row.count) : rows);
    const group = this.groups.get(groupName);
    const held = group ? this.rows.filter((row) => row.group === groupName) : this.rows;
    const rows = ranked(recounted(held));
    const total = countOf(group ?? { count: this.data.total, months: this.timeline });
    const allRows = group?.rowCount ?? this.data.rowCount;
    const isWhole = held.length === allRows || (isNarrowed && sum(rows.map((row) => row.count)) === total);
    const rowCount = isWhole ? rows.length : !isNarrowed ? allRows : group ? undefined : this.data.rowsByYear[period.year];

    let words = rows;
    if (this.groups.size && !group) {
      const leaders = this.data.words.map(([key, count]) => ({ key, count, isMany: this.many.has(key) }));
      words = !isNarrowed ? leaders : ranked(isWhole ? summedByKey(rows) : recounted(this.keys));
    }
    // The page holds each year's leaders, but not those of every range of months.
    const unheld = total - sum(words.map((word) => word.count));
    const isLeaderSure = isWhole || !isNarrowed || (period.year && !group) || words[0]?.count >= unheld;
    return { rows, total, rowCount, isWhole, isLeaderSure, words: words.filter((word) => word.count > 0) };
  }
}

function summedByKey(rows) {
  const sums = new Map();
  for (const { key, count, isMany } of rows) sums.set(key, { key, isMany, count: count + (sums.get(key)?.count ?? 0) });
  return [...sums.values()];
}

// Equal counts share a rank. A name that many people share has none.
function ranked(rows) {
  let [place, rank, before] = [0, 0, undefined];
  return [...rows].sort((one, other) => other.count - one.count).map((row, order) => {
    if (row.isMany) return { ...row, order, rank: undefined };
    place += 1;
    if (row.count !== before) [rank, before] = [place, row.count];
    return { ...row, order, rank };
  });
}
