// Tables: sorting by a click on a column's title, a cue where they scroll, and cells for figures.

/** Whole numbers are BigInts, since counts pass 2^53. A missing value is null. */
function sortKey(cell) {
  if (cell.classList.contains("missing")) return null;
  if (cell.classList.contains("text") && !cell.dataset.key) return cell.textContent.toLowerCase();
  const digits = cell.dataset.key ?? cell.textContent.replaceAll(",", "");
  return /^\d+$/.test(digits) ? BigInt(digits) : Number(digits);
}

function sortBy(title) {
  const body = title.closest("table").tBodies[0];
  const sign = title.ariaSort === "ascending" ? -1 : 1;
  for (const other of title.parentElement.cells) other.ariaSort = null;
  title.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...body.rows].map((row) => [sortKey(row.cells[title.cellIndex]), row]);
  rows.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b))));
  body.append(...rows.map(([, row]) => row));
}

/** Says under `box` what it hides, for as long as it does. Without scripts, no box is limited in height. */
function showWhatIsHidden(box) {
  const cue = Object.assign(element("p"), { className: "more" });
  const update = () => {
    const below = box.scrollHeight - box.clientHeight - box.scrollTop > 1;
    const right = box.scrollWidth - box.clientWidth - box.scrollLeft > 1;
    const hidden = [below && "rows ↓", right && "columns →"].filter(Boolean);
    cue.textContent = hidden.length ? `Scroll for more ${hidden.join(" and ")}` : "";
    box.classList.toggle("unfinished", below);
  };
  box.classList.add("limited");
  box.after(cue);
  box.addEventListener("scroll", update);
  const observer = new ResizeObserver(update);
  observer.observe(box);
  observer.observe(box.firstElementChild);
}

/** Makes the tables within `root` sort and scroll. */
function prepareTables(root) {
  for (const title of root.querySelectorAll("th:not(:has(button))")) {
    const button = element("button", title.textContent);
    button.addEventListener("click", () => sortBy(title));
    title.replaceChildren(button);
  }
  root.querySelectorAll(".scroll:not(.limited)").forEach(showWhatIsHidden);
}

/** An element with a figure. Words that stand in for one are marked. */
function figureElement(tag, text) {
  const node = element(tag, text);
  node.classList.toggle("missing", !/\d/.test(text));
  return node;
}
