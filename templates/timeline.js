// Lets the reader choose a time on a timeline: by pressing a bar, by dragging, or with the two lists below it.

function setUpTimeline(card) {
  const chart = card.querySelector("svg");
  const periods = chart.dataset.periods.split(" ").filter(Boolean);
  const [from, to] = card.querySelectorAll("select");
  card.querySelector(".range").hidden = !periods.length;
  if (!periods.length) return;

  const periodAt = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    return periods[Math.max(0, Math.min(periods.length - 1, Math.floor(((clientX - left) / width) * periods.length)))];
  };
  const between = (...ends) => new Period(...ends.sort());
  const mark = (period) => {
    const touches = (label) => period.covers(label) || [period.from, period.to].some((end) => end.startsWith(label));
    for (const bar of chart.querySelectorAll("rect")) bar.classList.toggle("outside", !touches(bar.dataset.period));
  };

  let start;
  chart.onpointerdown = (event) => {
    start = periodAt(event);
    chart.setPointerCapture(event.pointerId);
  };
  chart.onpointermove = (event) => start && mark(between(start, periodAt(event)));
  chart.onpointerup = (event) => {
    if (!start) return;
    const chosen = between(start, periodAt(event));
    view.period = chosen.phrase === view.period.phrase ? new Period("", "") : chosen;
  };
  chart.onlostpointercapture = () => {
    start = undefined;
    mark(view.period);
  };

  for (const list of [from, to]) {
    list.append(...periods.map((period) => new Option(period)));
    list.onchange = () => (view.period = between(from.value, to.value));
  }
  view.follow(() => {
    const covered = periods.filter((period) => view.period.covers(period));
    [from.value, to.value] = [covered[0] ?? periods[0], covered.at(-1) ?? periods.at(-1)];
    mark(view.period);
  });
}
