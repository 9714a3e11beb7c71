// Keeps one extractor's headline, cloud and table in step with the view.

const MOST_GROUPS_DESCRIBED = 12;

class Section {
  constructor(root, data) {
    Object.assign(this, { root, data, name: root.dataset.name, counts: new Counts(data) });
    this.hasPeople = this.name === "comment-authors";
    this.cloud = root.querySelector(".cloud");
    this.ranking = new Ranking(root, (row) => this.choose(row));
    this.listen();
    view.follow(() => this.update());
  }

  listen() {
    const { root, cloud, name } = this;
    for (const button of root.querySelectorAll("[data-save]")) button.onclick = () => saveCloud(cloud, name, button.dataset.save);
    root.querySelector(".csv").onclick = (event) => {
      event.preventDefault();
      const { rows, isWhole } = this.figures;
      const parts = [name, this.counts.isDated && view.period.phrase, !isWhole && `top ${rows.length} rows`];
      saveCsv(rows, parts.filter(Boolean).join(" ").replaceAll(" ", "-"));
    };
    addEventListener("resize", () => cloud.clientWidth !== this.width && this.drawCloud());
    moveWithArrows(cloud);
    if (root.querySelector(".group")) this.setUpPicker(root.querySelector(".group"), root.querySelector(".find"));
    if (root.querySelector(".heat")) setUpHeatMap(root.querySelector(".heat"), root.querySelector(".period"), this.data.months);
    if (root.querySelector(".timeline")) setUpTimeline(root.querySelector(".timeline"));
  }

  setUpPicker(list, search) {
    const options = [...this.counts.groups].map(([name, { count }]) =>
      ({ text: searchable(name), option: new Option(`${shortened(name, 70)} (${number(count)})`, name) }));
    const offer = (query = "") => {
      const fitting = options.filter(({ text }) => text.includes(query)).map(({ option }) => option);
      list.replaceChildren(new Option(query ? `${number(fitting.length)} found` : "All", ""), ...fitting);
      list.size = query ? Math.min(fitting.length + 1, 8) : 0;
      list.value = query ? "" : this.group;
    };
    const pick = (group) => {
      if (search) search.value = "";
      view.set({ [`group.${this.name}`]: group });
    };
    list.onchange = () => pick(list.value);
    search?.addEventListener("input", () => offer(searchable(search.value)));
    search?.addEventListener("keydown", ({ key }) => key === "Enter" && search.value && list[1] && pick(list[1].value));
    view.follow(() => offer());
  }

  get group() {
    const name = view.get(`group.${this.name}`);
    return this.counts.groups.has(name) ? name : "";
  }

  update() {
    const chosen = JSON.stringify([view.period.phrase, this.group]);
    if (chosen !== this.chosen) {
      this.chosen = chosen;
      this.figures = this.counts.within(view.period, this.group);
      this.ranking.change({ figures: this.figures });
      this.drawHeadline();
      this.drawCut();
      this.drawCloud();
    }
    if (this.hasPeople) this.showPerson(view.get("person"));
  }

  drawHeadline() {
    const { total, rowCount, words, isLeaderSure } = this.figures;
    const strong = (text) => element("strong", {}, element("bdi", {}, text));
    const when = this.counts.isDated ? view.period.phrase : "";
    const rows = rowCount === undefined ? "" : this.hasPeople ? ` by ${counted(rowCount, ["author", "authors"])}` : ` in ${counted(rowCount, ["row", "rows"])}`;
    const parts = [strong(counted(total, this.data.unit)), rows, when && ` ${when}`];
    if (this.group) parts.push(`, for the ${this.data.headings[1].toLowerCase()} `, strong(shortened(this.group, 60)));
    const [leader, second] = words.filter((word) => !word.isMany);
    parts.push(". ");
    if (leader) {
      const verb = `${second?.count === leader.count ? "shares the lead" : "leads"}${isLeaderSure ? "" : " among the rows on this page"}`;
      parts.push(strong(shortened(leader.key, 60)), ` ${verb} with ${number(leader.count)}`, total > 0 ? ` (${share(leader.count, total)}).` : ".");
    }
    if (!this.counts.isDated && !view.period.isAll) parts.push(" These counts have no dates, so they cover all years.");
    this.root.querySelector(".lede").replaceChildren(...parts);
  }

  drawCut() {
    const { rows, total, isWhole } = this.figures;
    const held = `The ${counted(rows.length, ["row", "rows"])} on this page add up to ${number(sum(rows.map((row) => row.count)))} of ${number(total)}.`;
    const note = this.root.querySelector(".cut");
    note.hidden = isWhole;
    const recount = this.counts.isDated && !view.period.isAll ? [["count", `--extract=${this.name}`, ...view.period.options]] : [];
    const command = commandLine(...recount, ["export", `${this.name}.csv`, `--counts=${this.name}`]);
    note.replaceChildren(`${held} The rest did not fit. For all rows, run `, command);
  }

  drawCloud() {
    this.width = this.cloud.clientWidth;
    drawCloud(this.cloud, this.figures.words, (word) => element("button", {
      type: "button", dir: "auto", onclick: () => this.choose(word),
      title: counted(word.count, this.data.unit) + (word.isMany ? ", by many people" : ""),
    }, shortened(word.key, 60)));
  }

  // `chosen` is a row, or a key that is summed over its groups.
  choose(chosen) {
    if (this.hasPeople) return view.set({ person: chosen.key });
    if ("group" in chosen) return showDetail(chosen.key, [...this.factsOf(chosen), ["Found on", chosen.url && link(chosen.url)]]);
    const rows = this.figures.rows.filter((row) => row.key === chosen.key);
    const listed = rows.slice(0, MOST_GROUPS_DESCRIBED);
    const rest = chosen.count - sum(listed.map((row) => row.count));
    const entries = [...listed.map((row) => entry(link(row.group), number(row.count))), rest ? entry("All others", number(rest)) : ""];
    const facts = [["Count", number(chosen.count)], ["Share", share(chosen.count, this.figures.total)], ["Found on", rows[0]?.url && link(rows[0].url)]];
    showDetail(chosen.key, facts, [part(this.data.headings[1], element("ol", {}, ...entries))]);
  }

  factsOf(row) {
    const when = this.counts.isDated ? view.period.phrase : "";
    return [
      [`Count ${when}`, number(row.count)], ["Share", share(row.count, this.figures.total)], ["Rank", row.rank && number(row.rank)],
      ["First", row.first], ["Last", row.last], [this.data.headings[1], row.group && link(row.group)],
      ["Spellings", row.spellings.join(", ")], ["Note", row.isMany && "Many people share this name."],
    ];
  }

  showPerson(name) {
    const always = this.counts.rows.find((row) => row.key === name);
    if (always) {
      const row = this.figures.rows.find((each) => each.key === name) ?? { ...always, count: 0 };
      const example = ["Found on", !people.has(name) && row.url && link(row.url)];
      showDetail(name, [...this.factsOf(row), example], portrait(always, row.count, this.data.calendar));
    } else if (this.person) detail.close();
    this.person = always;
  }
}
