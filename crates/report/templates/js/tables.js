// Sorts any table by a click on a column's title.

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

for (const title of document.querySelectorAll("th")) {
  const button = element("button", title.textContent);
  button.addEventListener("click", () => sortBy(title));
  title.replaceChildren(button);
}
