// What the detail shows of one person. The page has links to their comments, and none of their text.

const COMMENTS_AT_FIRST = 10;
const everyone = dataIn(document.getElementById("people")) ?? { people: [], threads: [] };
const people = new Map(everyone.people.map(([name, threadCount, threads, comments, words, ...replies]) =>
  [name, { threadCount, threads, comments, words, answers: replies.slice(0, 2), answeredBy: replies.slice(2) }]));

// `row` has the person's figures of all time, and `count` is their number in the chosen period.
function portrait(row, count, calendar) {
  const person = people.get(row.key);
  const command = commandLine(["export", "comments.csv", `--author=${row.key}`, ...view.period.options]);
  if (!person) return [activity(row, calendar), cutNote("The page has no room for more on this person.", command)];
  const threads = person.threads.map(([place, each]) => [link(everyone.threads[place][1], everyone.threads[place][0]), each]);
  const named = (pairs) => pairs.map(([name, each]) =>
    [element("button", { type: "button", dir: "auto", className: "name", onclick: () => view.set({ person: name }) }, name), each]);
  return [
    activity(row, calendar),
    person.words.length ? part("Words that set them apart", element("p", { dir: "auto" }, person.words.join(" · "))) : "",
    topList("Busiest threads", person.threadCount, threads),
    element("div", { className: "columns" },
      topList("They answer", person.answers[0], named(person.answers[1])),
      topList("Answered by", person.answeredBy[0], named(person.answeredBy[1]))),
    commentList(person, count, command),
  ];
}

const part = (title, ...children) => element("div", { className: "part" }, element("h3", {}, title), ...children);
const cutNote = (text, command) => element("p", { className: "cut" }, `${text} For all of them, run `, command);
const entry = (name, figure) => element("li", {}, name, element("span", { className: "figure" }, figure));

function topList(title, length, entries) {
  const extent = entries.length < length ? `, ${entries.length} of ${number(length)}` : "";
  const list = element("ol", {}, ...entries.map(([name, count]) => entry(name, number(count))));
  return entries.length ? part(title + (view.period.isAll ? "" : " in all years") + extent, list) : "";
}

function activity({ months }, calendar) {
  if (!months.length) return "";
  const [first, last] = [calendar[0], calendar.at(-1)].map((month) => Number(month.slice(0, 4)));
  const byMonth = last - first < 12 && months.every(([month]) => month.length === 7);
  const years = Array.from({ length: Math.min(last - first + 1, 150) }, (_, back) => `${last - back}`).reverse();
  const labels = years.flatMap((year) => (byMonth ? MONTHS.map((_, place) => `${year}-${`${place + 1}`.padStart(2, "0")}`) : [year]));
  const counts = labels.map((label) => sum(months.map(([month, count]) => month.startsWith(label) * count)));
  const peak = Math.max(...counts);
  const bars = labels.map((label, place) => {
    const bar = element("span", { title: `${label}: ${number(counts[place])}`, className: view.period.covers(label) ? "" : "outside" });
    bar.style.height = counts[place] ? `${Math.max(4, (100 * counts[place]) / peak)}%` : 0;
    return bar;
  });
  const summary = `The peak is ${number(peak)}, in ${labels[counts.indexOf(peak)]}.`;
  return part("Activity",
    element("div", { className: "activity", role: "img", ariaLabel: summary }, ...bars),
    element("p", { className: "axis" }, ...[years[0], summary, years.at(-1)].map((text) => element("span", {}, text))));
}

function commentList(person, count, command) {
  const period = view.period;
  const entries = person.comments.filter(([day]) => period.covers(day)).map(([day, place, address]) => () => {
    const [title, url] = everyone.threads[place];
    return entry(link(address.startsWith("#") ? url + address : address, title), day);
  });
  const list = element("ol", {}, ...entries.slice(0, COMMENTS_AT_FIRST).map((make) => make()));
  const more = element("button", { type: "button", className: "button", hidden: entries.length <= COMMENTS_AT_FIRST }, `Show all ${number(entries.length)}`);
  more.onclick = () => {
    list.append(...entries.slice(COMMENTS_AT_FIRST).map((make) => make()));
    more.hidden = true;
    list.children[COMMENTS_AT_FIRST].querySelector("a")?.focus();
  };
  const cut = `This page links to ${number(entries.length)} of their ${number(count)}.`;
  return part(`Comments ${period.phrase}`, list, more, entries.length < count ? cutNote(cut, command) : "");
}
