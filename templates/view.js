// What the reader has chosen. It lives in the URL's fragment, so it can be shared, and Back restores it.
//
//   #year=2013, or #from=2013-02&to=2014-06      the time
//   #group.mentions=NAME                         a group, in the section of that name
//   #person=NAME                                 whose detail is open

const view = {
  listeners: [],

  get(name) {
    return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
  },

  set(changes) {
    const chosen = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
    for (const [name, value] of Object.entries(changes)) value ? chosen.set(name, value) : chosen.delete(name);
    if (`${chosen}` !== location.hash.slice(1)) history.pushState(null, "", `#${chosen}`);
    this.changed();
  },

  changed() {
    this.listeners.forEach((listener) => listener());
  },

  // Calls the listener now, and after each change.
  follow(listener) {
    this.listeners.push(listener);
    listener();
  },

  get period() {
    const [from, to] = ["from", "to"].map((end) => (this.get("year") || this.get(end)).match(/^\d{4}(-\d\d)?$/)?.[0] ?? "");
    return new Period(from, to);
  },

  set period({ from, to }) {
    const isYear = from.slice(0, 4) === to.slice(0, 4) && /^\d{4}(-01)?$/.test(from) && /^\d{4}(-12)?$/.test(to);
    this.set(isYear ? { year: from.slice(0, 4), from: "", to: "" } : { year: "", from, to });
  },
};

// Both ends are included. Each is a year, a month, or empty.
class Period {
  constructor(from, to) {
    Object.assign(this, { from, to, isAll: !from && !to, year: from === to && from.length === 4 ? from : "" });
  }

  covers(date) {
    const [first, last] = date.length === 4 ? [`${date}-01`, `${date}-12`] : [date, date];
    return this.isAll || (date !== "" && first >= this.from && last.slice(0, this.to.length) <= this.to);
  }

  get phrase() {
    if (this.from === this.to) return this.isAll ? "" : `in ${this.from}`;
    return [this.from && `from ${this.from}`, this.to && `to ${this.to}`].filter(Boolean).join(" ");
  }

  get options() {
    return [this.from && `--since=${this.from}`, this.to && `--until=${this.to}`].filter(Boolean);
  }
}

addEventListener("hashchange", () => view.changed());
