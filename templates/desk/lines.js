// Choosing lines of the source, by mouse or by keys, and commenting on them.

let chosen = null;
let dragging = false;

const linesOf = (listing) => all(":scope > div", listing);
const chosenRange = () => [Math.min(chosen.from, chosen.to), Math.max(chosen.from, chosen.to)];

function paintChosen() {
  for (const line of all(".chosen")) line.classList.remove("chosen");
  if (!chosen) return;
  const [first, last] = chosenRange();
  for (const line of linesOf(chosen.listing).slice(first - 1, last)) line.classList.add("chosen");
}

function choose(listing, number, extend = false) {
  const lines = linesOf(listing);
  const to = Math.max(1, Math.min(number, lines.length));
  chosen = { listing, from: extend && chosen?.listing === listing ? chosen.from : to, to };
  paintChosen();
  return lines[to - 1];
}

function enter(listing) {
  if (!listing) return;
  const lines = linesOf(listing);
  const inView = lines.filter((line) => line.getBoundingClientRect().top > (one("#tabs")?.getBoundingClientRect().bottom ?? one("#code").getBoundingClientRect().top));
  const start = inView.find((line) => line.matches(".marked")) ?? inView[0] ?? lines[0];
  choose(listing, lines.indexOf(start) + 1).scrollIntoView({ block: "nearest" });
  listing.focus({ preventScroll: true });
}

function enterCode() {
  const listings = all(".listing[data-file]");
  const { top, height } = one("#code").getBoundingClientRect();
  enter(listings.find((listing) => listing.getBoundingClientRect().bottom > top + height / 4) ?? listings[0]);
}

function lineForm() {
  const [first, last] = chosenRange();
  for (const unused of all("aside[data-own]")) if (!hasTypedText(unused) && !one("form", unused).waitsItsTurn) unused.remove();
  const box = one("#line-template").content.firstElementChild.cloneNode(true);
  const form = one("form", box);
  for (const [name, value] of Object.entries({ file: chosen.listing.dataset.file, first, last })) form.elements[name].value = value;
  one(".which", form).textContent = first === last ? `Comment on line ${first}` : `Comment on lines ${first} to ${last}`;
  linesOf(chosen.listing)[last - 1].after(box);
  return form;
}

function commentOnChosen() {
  const form = lineForm();
  form.elements.text.focus({ preventScroll: true });
  form.parentNode.scrollIntoView({ block: "nearest" });
}

function deductOnChosen(key) {
  const option = one(`[data-number="${key}"]`, one("#line-template").content);
  if (!option) return;
  const form = lineForm();
  form.elements.deduction.value = option.value;
  save(form);
}

function closeLineForm(form) {
  const listing = form.closest(".listing");
  form.parentNode.remove();
  listing.focus({ preventScroll: true });
}

// Whether the key was one of the code's own.
function keyInCode(event, listing) {
  const steps = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1, J: 1, K: -1, PageDown: 20, PageUp: -20, End: 1e6, Home: -1e6 };
  const listings = all(".listing[data-file]");
  if (event.key in steps) choose(listing, chosen.to + steps[event.key], event.shiftKey).scrollIntoView({ block: "nearest" });
  else if (event.key === "Enter" || event.key === "c") commentOnChosen();
  else if (/^\d$/.test(event.key)) deductOnChosen(event.key);
  else if (event.key === "[" || event.key === "]") enter(listings[listings.indexOf(listing) + (event.key === "]" ? 1 : -1)]);
  else return false;
  return true;
}

function lineAt(event) {
  const line = event.target.closest?.(".listing[data-file] > div");
  return line && { listing: line.parentNode, number: linesOf(line.parentNode).indexOf(line) + 1, line };
}

document.addEventListener("mousedown", (event) => {
  const at = lineAt(event);
  if (!at || event.button) return;
  choose(at.listing, at.number, event.shiftKey);
  dragging = event.clientX - at.line.getBoundingClientRect().left < parseFloat(getComputedStyle(at.line).paddingLeft);
  if (dragging) event.preventDefault();
});
document.addEventListener("mouseover", (event) => {
  const at = dragging && lineAt(event);
  if (at && at.listing === chosen.listing) choose(at.listing, at.number, true);
});
document.addEventListener("mouseup", () => {
  if (dragging) commentOnChosen();
  dragging = false;
});
document.addEventListener("focusin", (event) => {
  if (event.target.matches(".listing[data-file]") && chosen?.listing !== event.target) enter(event.target);
});
document.addEventListener("click", (event) => event.target.matches("[data-cancels]") && closeLineForm(event.target.form));
document.addEventListener("refreshed", paintChosen);

// The editor of a mend opens with the cursor at the end of the line that the compiler names.
for (const editor of all("textarea[data-line]")) {
  const line = Number(editor.dataset.line);
  const end = editor.value.split("\n").slice(0, line).join("\n").length;
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(end, end);
  editor.scrollTop = (line - 8) * parseFloat(getComputedStyle(editor).lineHeight);
}

// A marker who reads one part of the work, such as the design note, finds the next student open at the same part.
function openTab(tab) {
  const part = document.getElementById(tab.hash.slice(1));
  if (part.matches("details")) part.open = true;
  part.scrollIntoView();
  one("#code").scrollBy(0, part.getBoundingClientRect().top - one("#tabs").getBoundingClientRect().bottom);
  rest();
  sessionStorage.setItem("tab", tab.dataset.tab);
}
document.addEventListener("click", (event) => {
  const tab = event.target.closest("[data-tab]");
  if (!tab) return;
  event.preventDefault();
  openTab(tab);
});

function showWhichPart() {
  const tabs = all("[data-tab]");
  if (!tabs.length) return;
  const edge = one("#tabs").getBoundingClientRect().bottom + 60;
  const current = tabs.findLast((tab) => one(tab.hash).getBoundingClientRect().top < edge) ?? tabs[0];
  for (const tab of tabs) tab.ariaCurrent = tab === current ? "true" : null;
}
document.addEventListener("scroll", ({ target }) => target.id === "code" && showWhichPart(), true);
document.addEventListener("refreshed", showWhichPart);

function beginReading() {
  chosen = null;
  const lastTab = all("[data-tab]").find((tab) => tab.dataset.tab === sessionStorage.getItem("tab"));
  if (lastTab && !one("#concerns.partial")) openTab(lastTab);
  else if (one("#code")) rest();
  showWhichPart();
}
document.addEventListener("opened", beginReading);
beginReading();
