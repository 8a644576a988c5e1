// Tables: sorting by a click on a column's title, and cells for figures.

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

function makeSortable(root) {
  for (const title of root.querySelectorAll("th:not(:has(button))")) {
    const button = element("button", title.textContent);
    button.addEventListener("click", () => sortBy(title));
    title.replaceChildren(button);
  }
}

/** An element with a figure, which may break after a comma. Words that stand in for a figure are marked. */
function figureElement(tag, text) {
  const node = element(tag);
  node.append(...text.split(/(?<=,)/).flatMap((group, index) => (index ? [element("wbr"), group] : [group])));
  node.classList.toggle("missing", !/\d/.test(text));
  return node;
}

