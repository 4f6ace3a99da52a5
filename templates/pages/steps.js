// Makes each table of steps a walk. The source comes from the listings further down the page.
const LINES_AROUND = 4;
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function fill(pane, children, otherwise) {
  pane.querySelector(".well").replaceChildren(...(children.length ? children : [element("div", otherwise, "remark")]));
}

function showSource(pane, step) {
  const file = [...document.querySelectorAll(".file")].find((one) => one.dataset.path === step.path);
  const lines = file ? [...file.querySelectorAll(".listing > div")] : [];
  const first = Math.max(0, Math.min(step.line - 1 - LINES_AROUND, lines.length - 2 * LINES_AROUND - 1));
  const near = step.line <= lines.length ? lines.slice(first, first + 2 * LINES_AROUND + 1) : [];
  const texts = near.map((line) => line.textContent);
  const margin = Math.min(...texts.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const rows = texts.map((text, index) => {
    const isCurrent = first + index + 1 === step.line;
    const row = element("div", text.slice(margin), isCurrent ? (step.marked ? "current marked" : "current") : "");
    row.dataset.line = step.place ? "" : first + index + 1;
    if (isCurrent) row.setAttribute("aria-current", "step");
    return row;
  });
  pane.querySelector("h4").textContent = step.path ?? "Your code";
  fill(pane, rows, step.path ? "This line is not shown." : step.note);
}

function start(walk) {
  const steps = JSON.parse(walk.dataset.steps);
  const marked = steps.findIndex((step) => step.marked);
  const slider = walk.querySelector("input");
  const pane = (name) => walk.querySelector(`.${name}`);
  let at = 0;

  function show(index) {
    at = Math.max(0, Math.min(index, steps.length - 1));
    const step = steps[at];
    slider.value = at + 1;
    const place = element("b", `Step ${at + 1} of ${steps.length}${step.where ? `, ${step.where}` : ""}`);
    pane("doing").replaceChildren(place, step.effects.length ? `: ${step.effects.join("; ")}` : "");
    if (step.marked) pane("doing").append(" ", element("b", "← here", "here"));
    showSource(pane("source"), step);
    const variables = step.variables.map(([name, value]) =>
      element("div", `${name} = ${value}`, step.changed.includes(name) ? "changed" : ""));
    fill(pane("variables"), variables, step.path ? "none" : "not shown");
    fill(pane("calls"), step.calls?.length ? [element("div", step.calls.join(" → "))] : [], step.path ? "none" : "not shown");
    const output = element("div", "");
    steps.slice(0, at + 1).forEach((one, index) => {
      if (one.printed) output.append(element("span", one.printed, index === at ? "changed" : ""));
      if (one.typed) output.append(element("span", one.typed, "input"));
    });
    fill(pane("so-far"), output.childNodes.length ? [output] : [], "nothing yet");
    const screen = pane("so-far").querySelector(".well");
    screen.scrollTop = screen.scrollHeight;
  }

  const last = steps.length - 1;
  const move = (way) => show({ first: 0, back: at - 1, next: at + 1, last, failure: marked < 0 ? last : marked }[way]);
  if (marked < 0) walk.querySelector("[data-move=failure]").textContent = "End";
  walk.addEventListener("click", ({ target }) => target.dataset.move && move(target.dataset.move));
  slider.addEventListener("input", () => show(slider.value - 1));
  walk.parentElement.addEventListener("keydown", (event) => {
    if (KEYS[event.key] && walk.parentElement.open && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      move(KEYS[event.key]);
    }
  });
  walk.hidden = false;
  walk.nextElementSibling.open = false;
  show(0);
}

document.querySelectorAll(".walk").forEach(start);
