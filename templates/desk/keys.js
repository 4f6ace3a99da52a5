// The keyboard. A control with data-key is pressed, or focused, by that key.

const controlFor = (key) => all("[data-key]").find((control) => control.dataset.key === key);

function press(key) {
  const control = controlFor(key);
  if (control?.matches(TYPED)) {
    reveal(control);
    control.focus();
    if (control.matches("input")) control.select();
    else control.setSelectionRange(control.value.length, control.value.length);
  } else if (control?.matches("summary")) {
    control.click();
    if (!control.parentNode.open) return rest();
    reveal(control.parentNode);
    (one(`${TYPED}, a`, control.parentNode) ?? control).focus();
  } else if (control?.matches(".pane")) {
    control.focus();
  } else if (control?.matches("a, [type=button]")) {
    control.click();
  } else if (control || /^[\du]$/.test(key)) {
    // What this key means may depend on a change that is still being saved.
    inTurn(() => controlFor(key) && send(controlFor(key).form, controlFor(key)));
  } else {
    return false;
  }
}

function moveAmong(choices, step) {
  choices[(choices.indexOf(document.activeElement) + step + choices.length) % choices.length]?.focus();
}

function escape(target) {
  const lineBox = target.closest("aside[data-own]");
  if (lineBox && !hasTypedText(lineBox)) return closeLineForm(one("form", lineBox));
  for (const menu of all(".menu[open]")) menu.open = false;
  rest();
}

// In one item's queue, digits are the mark. Only Escape from its box, or going into the code, gives them to deductions.
const queueMarkBox = () => one("[data-onward] [name=value]");
let digitsAreDeductions = false;

function focusQueueMarkBox() {
  digitsAreDeductions = false;
  if (queueMarkBox()) retype(queueMarkBox());
}
document.addEventListener("opened", focusQueueMarkBox);
focusQueueMarkBox();

// A mark needs no letters, so they stay commands, and the work still scrolls.
function keyInQueueMarkBox({ key, target }) {
  const scroll = { ArrowDown: 0.1, ArrowUp: -0.1, PageDown: 0.8, PageUp: -0.8 }[key];
  const isCommand = /^[a-zA-Z?[\]]$/.test(key) || (key === "/" && !hasTypedText(target.form));
  digitsAreDeductions = false;
  if (scroll) one("#code").scrollBy(0, scroll * one("#code").clientHeight);
  else if (isCommand && /^[\d.,]*$/.test(target.value) && (controlFor(key) || "l[]".includes(key))) {
    rest();
    runKey({ key, target: document.activeElement });
  } else return false;
  return true;
}

// Whether the key was a command. Otherwise it is left to the browser.
function runKey(event) {
  const { target, key } = event;
  const list = target.closest("#find, .menu[open]");
  if (list && (key === "ArrowDown" || key === "ArrowUp")) {
    moveAmong(all("input, a", list), key === "ArrowDown" ? 1 : -1);
  } else if (key === "Enter" && target === finder) {
    openFirstFound();
  } else if (one("dialog[open]")) {
    if (key !== "Escape") return false;
    one("dialog[open]").close();
  } else if (key === "Escape") {
    digitsAreDeductions ||= target === queueMarkBox();
    escape(target);
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    target.form.requestSubmit(one("button:not([type=button])", target.form));
  } else if (key === "Enter" && target.matches(".side input")) {
    target.form.requestSubmit(one("button.main", target.form));
  } else if (isShortcut(event)) {
    return false;
  } else if (target.matches(`${TYPED}, select`)) {
    return target === queueMarkBox() && keyInQueueMarkBox(event);
  } else if (target.matches(".problem") && key.length === 1) {
    // The marker may still be typing for a student who did not open.
  } else if (/^\d$/.test(key) && queueMarkBox() && !digitsAreDeductions) {
    retype(queueMarkBox());
    return false;
  } else if (target.matches(".listing[data-file]") && keyInCode(event, target)) {
    // The code has taken it.
  } else if (key === "l" && one(".listing[data-file]")) {
    digitsAreDeductions = true;
    enterCode();
  } else if ((key === "[" || key === "]") && one("#tabs")) {
    const tabs = all("[data-tab]");
    const at = Math.max(0, tabs.findIndex((tab) => tab.dataset.tab === sessionStorage.getItem("tab")));
    openTab(tabs.at((at + (key === "]" ? 1 : -1)) % tabs.length));
  } else {
    return !(event.repeat && /^[\du]$/.test(key)) && press(key) !== false;
  }
  return true;
}

const isShortcut = ({ key, metaKey, ctrlKey, altKey }) => metaKey || (ctrlKey !== altKey && /^\w/.test(key));

document.addEventListener("keydown", (event) => {
  if (!event.isComposing && (leaving ? keepKey(event) : runKey(event))) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

const finder = one("#find input");
let finding = Promise.resolve();
finder.addEventListener("input", () => {
  const wanted = finder.value;
  finding = fetch(`${finder.dataset.url}&q=${encodeURIComponent(wanted)}`).then(async (response) => {
    const found = (await response.json()).map(({ label, url }) => element("li", {}, element("a", { href: url, dir: "auto" }, label)));
    if (finder.value === wanted) one("#find ul").replaceChildren(...(found.length ? found : [element("li", { className: "soft" }, "Nobody matches.")]));
  });
});

function openFirstFound() {
  leaving = true;
  finding.finally(() => (one("#find a") ? leaveFor(one("#find a").href) : stayHere()));
}
