// Keys that are typed while a student opens are kept, and take effect once that student is on the screen.

const KEPT_KEY = /^(.|Enter|Escape|Tab|Backspace|Delete|Arrow\w+|Page\w+|Home|End)$/u;
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex='0']";
let typedAhead = [];

// Whether the key was kept. One that is only held down is not typed again.
function keepKey(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  if (!KEPT_KEY.test(key) || (isShortcut(event) && key !== "Enter")) return false;
  if (!event.repeat) typedAhead.push({ key, shiftKey, ctrlKey, metaKey, altKey });
  return true;
}

// A key may open yet another student. Those after it then wait again.
function replayKeys() {
  leaving = false;
  while (typedAhead.length && !leaving) {
    const press = typedAhead.shift();
    if (!runKey({ ...press, target: document.activeElement })) actAsBrowser(press, document.activeElement);
  }
}

// The keys were meant for a student who did not open, so they must not reach this one.
function stayHere() {
  const typed = typedAhead.map(({ key }) => (key.length > 1 ? ` ${key} ` : key)).join("");
  if (typed) showNotice(`No other student opened, so these keys were not used: ${typed}`);
  typedAhead = [];
  leaving = false;
}

// A browser does nothing by itself for a key that a script plays.
function actAsBrowser({ key, shiftKey }, target) {
  const edit = { Backspace: "delete", Delete: "forwardDelete" }[key];
  const move = { ArrowLeft: ["left", "character"], ArrowRight: ["right", "character"], Home: ["left", "lineboundary"], End: ["right", "lineboundary"] }[key];
  if (key === "Tab") {
    moveAmong(all(FOCUSABLE).filter((control) => control === target || control.checkVisibility()), shiftKey ? -1 : 1);
    if (document.activeElement.matches("input")) document.activeElement.select();
  } else if (key === "Enter" && target.matches("input")) {
    target.form?.requestSubmit(one("button:not([type=button])", target.form));
  } else if (!target.matches(TYPED)) {
    if (key === "Enter") target.click();
  } else if (edit) {
    document.execCommand(edit);
  } else if (move) {
    getSelection().modify(shiftKey ? "extend" : "move", ...move);
  } else if (key === "Enter" || [...key].length === 1) {
    document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
  }
}
