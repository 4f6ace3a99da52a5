// Sends forms. "Saved" is said only once the desk has the change on disk; until then the typed text stays.

const TO_A_STUDENT = /\/(start|students\/\w+(\/(next|previous|waiting))?)(\?|$)/;
let leaving = false;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// With the focus on the work, letters are commands again, and the arrows and the space bar scroll it.
function rest() {
  document.activeElement.blur();
  one("#code")?.focus({ preventScroll: true });
}

function retype(field) {
  field.focus();
  field.select();
}

function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView({ block: "nearest" });
}

function showProblem(form, button, answer) {
  const box = element("div", { className: answer.conflict ? "problem conflict" : "problem", role: "alert", tabIndex: -1 }, element("p", { className: "prose" }, `Not saved. ${answer.message}`));
  const choices = box.appendChild(element("div", { className: "buttons" }));
  const offer = (words, onclick) => choices.append(element("button", { type: "button", onclick }, words));
  if (answer.conflict && form.elements.seen) {
    offer("Save mine anyway", () => {
      form.elements.seen.value = answer.seen;
      if (form.elements.work && answer.work) form.elements.work.value = answer.work;
      for (const ticked of all("[name=students]", form)) ticked.value = ticked.value.split(" ")[0];
      save(form, button);
    });
  } else if (!answer.conflict && !answer.refused) {
    offer("Try again", () => save(form, button));
  }
  offer(answer.conflict ? "Drop mine" : answer.refused ? "Close" : "Drop it", async () => {
    if (answer.question && !(await inTurn(() => withdraw(answer.question)))) return;
    box.remove();
    form.request = null;
    if (answer.refused && !form.matches("[data-autosave]")) return say("");
    form.reset();
    if (form.dataset.then === "remove") form.parentNode.remove();
    say("");
    inTurn(refresh);
  });
  (button?.closest(".side") ?? form).append(box);
  reveal(box);
  say("Not saved", "failed");
}

// A change that conflicts is kept as a question until somebody answers it. Somebody else may have done so already.
async function withdraw(question) {
  const response = await fetch(question, { method: "POST" });
  return response.ok || response.status === 422;
}

// A form keeps its request's name until it is saved, so the desk knows a change that it has made already.
function formData(form, button, confirmed) {
  const data = new FormData(form, button);
  data.set("request", (form.request ??= crypto.getRandomValues(new Uint32Array(3)).join("-")));
  if (confirmed) data.set("confirmed", confirmed);
  return data;
}

async function send(form, button, confirmed) {
  one(".problem", form)?.remove();
  const sent = all(TYPED, form).map((field) => [field, field.value]);
  say(form.dataset.slow ?? "Saving…");
  let response, answer;
  try {
    const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
    response = await fetch(url, { method: "POST", body: formData(form, button, confirmed) });
    if (response.headers.has("Desk-Download")) return await download(form, response);
    answer = await response.json();
  } catch {
    const message = response ? `The desk answered “${response.statusText}”.` : "The desk does not answer. Is grader review still running?";
    return showProblem(form, button, { message });
  }
  if (answer.asks) return confirm(answer.asks) ? send(form, button, answer.confirmed) : say("");
  if (!response.ok) return showProblem(form, button, { ...answer, refused: response.status === 422 });
  if (button?.dataset.into) {
    document.getElementById(button.dataset.into).innerHTML = answer.html;
    return say("");
  }
  afterSaving(form, sent, answer);
  if (answer.go) return go(answer.go);
  if (form.dataset.go) return leaveFor(form.dataset.go);
  // The class's table is sorted and filtered by its own script, so that page is loaded afresh.
  if (form.dataset.then === "reload" || one("table#students")) {
    sessionStorage.setItem("notice", answer.notice ?? "");
    return location.reload();
  }
  showNotice(answer.notice);
  try {
    await refresh();
  } finally {
    say("Saved", "passed");
  }
}

function afterSaving(form, sent, answer) {
  const then = form.dataset.then;
  if (form.elements.seen && answer.seen) form.elements.seen.value = answer.seen;
  for (const [field, value] of sent) {
    if (field.dataset.remember) localStorage.setItem(field.dataset.remember, value);
    if (then !== "clear") field.defaultValue = value;
    else if (field.value === value) field.value = field.defaultValue;
  }
  form.justSaved = true;
  form.request = null;
  if (then === "fold") form.closest("details").open = false;
  if (then === "remove") form.parentNode.remove();
}

async function download(form, response) {
  const { name, notes } = JSON.parse(response.headers.get("Desk-Download"));
  element("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
  for (const old of all(".note", form)) old.remove();
  form.append(...notes.map((note) => element("p", { className: "note prose small", role: "status" }, note)));
  for (const field of all(TYPED, form)) field.defaultValue = field.value;
  say("");
}

function save(form, button) {
  if (form.waitsItsTurn) return turns;
  form.waitsItsTurn = true;
  return inTurn(async () => {
    if (form.matches("[data-autosave]")) {
      form.waitsItsTurn = false;
      if (hasTypedText(form) || one(".problem", form)) await send(form, button);
    } else {
      await send(form, button).finally(() => (form.waitsItsTurn = false));
    }
  });
}

function go(url) {
  leaving = true;
  location.assign(url);
  // The marker may choose to stay, because of text that is not saved.
  setTimeout(stayHere, 1500);
}

// Whatever is still being saved goes first, and a failure keeps the marker here.
function leaveFor(url) {
  leaving = true;
  rest();
  inTurn(async () => {
    const problem = one(".problem[role=alert]");
    const inPlace = !problem && TO_A_STUDENT.test(url) && ![...document.forms].some(hasTypedText);
    const shown = inPlace && (await showStudent(url).catch(() => false));
    if (shown) return replayKeys();
    if (!problem) return go(url);
    stayHere();
    reveal(problem);
    problem.focus();
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  if (event.submitter?.dataset.asks && !confirm(event.submitter.dataset.asks)) return;
  if (form.matches(".decision") && form.elements.value.value && !form.elements.reason.value.trim()) {
    say("Give a reason", "partial");
    return form.elements.reason.focus();
  }
  save(form, event.submitter);
  if (form.matches("[data-onward]")) leaveFor(one("#onward").href);
  else if (form.matches(".mark")) nextMark(form);
  else if (form.dataset.then === "remove") form.closest(".listing").focus({ preventScroll: true });
  else if (one("#panes") && document.activeElement.matches(`${TYPED}, select, form[data-then] button`)) rest();
});

function nextMark(form) {
  const marks = all("form.mark");
  const next = marks[marks.indexOf(form) + 1]?.elements.value;
  if (next) retype(next);
  else rest();
}

document.addEventListener("focusout", (event) => {
  const form = event.target.closest?.("form[data-autosave]");
  if (form && event.target.matches(TYPED) && hasTypedText(form) && !one(".problem", form)) save(form);
});

document.addEventListener("input", ({ target }) => {
  delete target.dataset.offered;
  if (target.form) one(".problem:not(.conflict)", target.form)?.remove();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.matches("[data-reveals]")) {
    event.preventDefault();
    const form = document.getElementById(link.getAttribute("href").slice(1));
    reveal(form);
    retype(one(TYPED, form));
  } else if (link && !link.hash && !link.target && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leaveFor(link.href);
  }
  if (event.target.matches("input.link")) event.target.select();
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
});

window.addEventListener("beforeunload", (event) => {
  if ([...document.forms].some(hasTypedText)) event.preventDefault();
});

// The deduction that the marker last took for a mend is offered again, so that all students get the same.
function offerRemembered() {
  for (const field of all("[data-remember]")) {
    const value = localStorage.getItem(field.dataset.remember);
    if (value && !field.value) Object.assign(field, { value }).dataset.offered = "yes";
  }
}
document.addEventListener("refreshed", offerRemembered);
offerRemembered();
