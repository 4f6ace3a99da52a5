"use strict";
const table = document.getElementById("students");
const body = table.tBodies[0];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = Array.from(body.rows, (row) => ({ row, text: fold(`${row.textContent} ${row.lastElementChild.dataset.words}`) }));
let order = rows;
let limit = Number(table.dataset.firstRows);
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const search = document.getElementById("search");
const more = document.getElementById("more");

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const { row, text } of order) {
    row.hidden = !words.every((word) => text.includes(word));
    if (!row.hidden) shown += 1;
    row.classList.toggle("later", !row.hidden && shown > limit);
  }
  more.hidden = shown <= limit;
  more.textContent = `Show the other ${shown - limit}`;
  document.getElementById("shown").textContent = words.length ? `${shown} of ${rows.length} students` : "";
}

// The view is kept with this entry of the browser's history, so Back and a reload return to it.
function remember() {
  const heading = table.querySelector("[aria-sort]");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
  history.replaceState({ search: search.value, column: heading.cellIndex, direction, limit }, "");
}

function sortBy(heading, direction) {
  const numeric = heading.classList.contains("number");
  const keyed = rows.map(({ row, text }) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text, key: numeric ? parseFloat(cell.textContent) : cell.textContent };
  });
  // A missing score is not a low one: it goes last in both directions.
  keyed.sort((a, b) => numeric
    ? isNaN(a.key) - isNaN(b.key) || direction * (a.key - b.key) || 0
    : direction * collator.compare(a.key, b.key));
  order = keyed;
  body.replaceChildren();
  filter();
  for (const { row } of keyed) body.append(row);
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
}

for (const button of table.tHead.querySelectorAll("button")) {
  button.disabled = false;
  button.addEventListener("click", () => {
    sortBy(button.parentNode, button.parentNode.getAttribute("aria-sort") === "ascending" ? -1 : 1);
    remember();
  });
}
search.addEventListener("input", () => {
  filter();
  remember();
});
more.addEventListener("click", () => {
  limit = Infinity;
  filter();
  remember();
});
window.addEventListener("hashchange", remember);
document.getElementById("finder").hidden = false;
const view = history.state;
if (view?.direction) {
  search.value = view.search;
  limit = view.limit;
  const headings = table.tHead.rows[0].cells;
  if (view.column > 0 || view.direction < 0) sortBy(headings[view.column] ?? headings[0], view.direction);
}
filter();
