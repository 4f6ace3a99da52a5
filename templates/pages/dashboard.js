"use strict";
const table = document.getElementById("students");
const body = table.tBodies[0];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = Array.from(body.rows, (row) => ({ row, text: fold(row.textContent) }));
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

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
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
  button.addEventListener("click", () => sortBy(button.parentNode));
}
search.addEventListener("input", filter);
more.addEventListener("click", () => {
  limit = Infinity;
  filter();
});
document.getElementById("finder").hidden = false;
filter();
