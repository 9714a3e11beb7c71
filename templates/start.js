// Brings the page to life.

function setUpYears(list) {
  list.onchange = () => (view.period = new Period(list.value, list.value));
  view.follow(() => {
    const { isAll, year, phrase } = view.period;
    const isListed = isAll || [...list.options].some((option) => year && option.value === year);
    list.lastChild.textContent = isListed ? "" : phrase;
    list.value = isListed ? year : "range";
    list.classList.toggle("chosen", !isAll);
  });
}

function followYearInCommunity() {
  const lists = [...document.querySelectorAll(".busiest")];
  const shown = lists.find((list) => list.dataset.year === view.period.year) ?? lists[0];
  for (const list of lists) list.hidden = list !== shown;
  for (const row of document.querySelectorAll(".cohorts [data-year]")) row.classList.toggle("chosen", row.dataset.year === view.period.year);
}

// A link within the page must not replace the view in the fragment.
function scrollWithoutFragment(event) {
  const anchor = event.target.closest("a[href^='#']");
  const target = anchor && document.getElementById(anchor.getAttribute("href").slice(1));
  if (!target) return;
  event.preventDefault();
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

document.documentElement.classList.add("scripted");
document.addEventListener("click", scrollWithoutFragment);
if (document.getElementById("year")) setUpYears(document.getElementById("year"));
view.follow(followYearInCommunity);
for (const script of document.querySelectorAll(".counts > script[type='application/json']")) new Section(script.parentNode, dataIn(script));
