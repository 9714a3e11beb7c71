// The dialog that describes one row.

const detail = document.getElementById("detail");

function showDetail(title, facts, parts = []) {
  detail.querySelector("h2").textContent = title;
  detail.querySelector("dl").replaceChildren(...facts.filter(([, value]) => value).map(([label, value]) =>
    element("div", {}, element("dt", { dir: "auto" }, label), element("dd", { dir: "auto" }, value))));
  detail.querySelector(".person").replaceChildren(...parts);
  if (detail.open) detail.querySelector("button").focus();
  else detail.showModal();
  detail.scrollTop = 0;
}

detail.querySelector("button").onclick = () => detail.close();
detail.onclose = () => !detail.open && view.get("person") && view.set({ person: "" });
// A press on the backdrop has the dialog as its target, and so has one on the dialog's own margin.
detail.onclick = ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = detail.getBoundingClientRect();
  if (target === detail && (clientX < left || clientX > right || clientY < top || clientY > bottom)) detail.close();
};
