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

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const list = target.closest("#find, .menu[open]");
  if (event.isComposing) return;
  if (list && (key === "ArrowDown" || key === "ArrowUp")) {
    moveAmong(all("input, a", list), key === "ArrowDown" ? 1 : -1);
  } else if (one("dialog[open]")) {
    if (key !== "Escape") return;
    one("dialog[open]").close();
  } else if (key === "Escape") {
    escape(target);
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    target.form.requestSubmit(one("button:not([type=button])", target.form));
  } else if (key === "Enter" && target.matches(".side input")) {
    target.form.requestSubmit(one("button.main", target.form));
  } else if (event.metaKey || (event.ctrlKey !== event.altKey && /^\w/.test(key)) || target.matches(`${TYPED}, select`)) {
    return;
  } else if (leaving) {
    // These keys were meant for a student who is not on the screen yet.
  } else if (target.matches(".listing[data-file]") && keyInCode(event, target)) {
    // The code has taken it.
  } else if (key === "l" && one(".listing[data-file]")) {
    enterCode();
  } else if ((key === "[" || key === "]") && one("#tabs")) {
    const tabs = all("[data-tab]");
    const at = Math.max(0, tabs.findIndex((tab) => tab.dataset.tab === sessionStorage.getItem("tab")));
    openTab(tabs.at((at + (key === "]" ? 1 : -1)) % tabs.length));
  } else if ((event.repeat && /^[\du]$/.test(key)) || press(key) === false) {
    return;
  }
  event.preventDefault();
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
finder.addEventListener("keydown", (event) => event.key === "Enter" && finding.then(() => one("#find a")?.click()));
