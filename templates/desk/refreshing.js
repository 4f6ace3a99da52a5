"use strict";
// The desk draws every page. After a change, the page is fetched again and only what differs is replaced,
// so that scrolling, focus and typed text stay as they are.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const TYPED = "textarea, input:not([type=hidden], [type=checkbox], [type=file], [readonly])";
const PULSE_MILLISECONDS = 4000;
const PENDING_MILLISECONDS = 600;
const NOTICE_MILLISECONDS = 8000;

const hasTypedText = (element) => all(TYPED, element).some((field) => field.value !== field.defaultValue && !field.dataset.offered);

// A form that is in use keeps what it knew, so a change by somebody else meanwhile becomes a conflict.
function isInUse(form) {
  const typingHere = form.contains(document.activeElement) && document.activeElement.matches(`${TYPED}, select`);
  return hasTypedText(form) || one(".problem", form) || (typingHere && !form.justSaved);
}

function mustStay(node) {
  if (!(node instanceof Element)) return false;
  return node.matches("[data-own]") || [node, ...all("form", node)].some((form) => form.matches("form") && hasTypedText(form));
}

function morph(here, fresh) {
  if (!(here instanceof Element)) {
    if (here.nodeValue !== fresh.nodeValue) here.nodeValue = fresh.nodeValue;
    return;
  }
  if (here.matches("template")) return here.replaceWith(fresh);
  if (here.matches("[data-own]") || (here.matches("form") && isInUse(here))) return;
  if (here.isEqualNode(fresh) && !one("template", here)) return;
  for (const name of new Set([...here.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === here.getAttribute(name)) continue;
    if (value === null) here.removeAttribute(name);
    else here.setAttribute(name, value);
  }
  morphChildren(here, fresh);
  if (here.matches(TYPED) && here.value !== here.defaultValue) here.value = here.defaultValue;
}

function morphChildren(here, fresh) {
  let at = here.firstChild;
  const dropUntil = (end) => {
    while (at && at !== end) {
      const next = at.nextSibling;
      if (!mustStay(at)) at.remove();
      at = next;
    }
  };
  for (const child of [...fresh.childNodes]) {
    while (at?.matches?.("[data-own]:not([id])")) at = at.nextSibling;
    let match = child.id ? document.getElementById(child.id) : at;
    const isAhead = at && match?.parentNode === here && (match === at || at.compareDocumentPosition(match) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!isAhead || match.nodeName !== child.nodeName || (match.id ?? "") !== (child.id ?? "")) {
      here.insertBefore(child, at);
      continue;
    }
    dropUntil(match);
    at = match.nextSibling;
    morph(match, child);
  }
  dropUntil(null);
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const notice of all("noscript", fresh)) notice.replaceChildren();
  morphChildren(document.body, fresh.body);
  for (const form of document.forms) form.justSaved = false;
  document.dispatchEvent(new Event("refreshed"));
}

// A student opens within the page. That costs far less than loading a new one, and no key is lost meanwhile.
const address = () => location.pathname + location.search;
let shownAddress = address();
async function showStudent(url) {
  const response = await fetch(url).catch(() => null);
  const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh || !one("#panes", fresh)) return false;
  document.title = fresh.title;
  one("#find input").dataset.url = one("#find input", fresh).dataset.url;
  one("#find input").value = "";
  one("#find ul").replaceChildren();
  one("#find").close();
  for (const old of all("#bar, link[href*='overview.css']")) old.remove();
  one("#panes, #page").replaceWith(one("#bar", fresh), one("#panes", fresh));
  document.body.className = fresh.body.className;
  history.pushState(null, "", response.url);
  shownAddress = address();
  say("");
  document.dispatchEvent(new Event("opened"));
  document.dispatchEvent(new Event("refreshed"));
  return true;
}
window.addEventListener("popstate", () => address() !== shownAddress && location.reload());

// Saving, refreshing and leaving take turns, in the order in which they were asked for.
let turns = Promise.resolve();
function inTurn(job) {
  turns = turns.then(job).catch(() => say("The desk does not answer", "failed"));
  return turns;
}

function say(words, tone = "") {
  Object.assign(one("#status"), { textContent: words, className: tone });
}

// A notice tells of a change that may not be on this page.
let noticeTimer;
function showNotice(words) {
  one("#notice").textContent = words ?? "";
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => one("#notice").replaceChildren(), NOTICE_MILLISECONDS);
}
showNotice(sessionStorage.getItem("notice"));
sessionStorage.removeItem("notice");

let pulseTimer;
function awaitPulse() {
  clearTimeout(pulseTimer);
  if (one("[data-pulse]")) pulseTimer = setTimeout(takePulse, one("[data-pending]") ? PENDING_MILLISECONDS : PULSE_MILLISECONDS);
}

// New work is never slipped under a marker who has read the old: until they reload, their changes are conflicts.
async function takePulse() {
  const { url, pulse } = one("[data-pulse]").dataset;
  const answer = document.hidden ? null : await fetch(url).then((response) => response.ok && response.text(), () => null);
  if (url !== one("[data-pulse]").dataset.url) return;
  if (answer && answer.split(" ")[0] !== pulse.split(" ")[0]) say("New work: reload", "partial");
  else if (answer && (answer !== pulse || one("[data-pending]"))) await inTurn(refresh);
  awaitPulse();
}

document.addEventListener("refreshed", awaitPulse);
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
awaitPulse();

function prepareTheNext() {
  if (one("[data-ahead]")) setTimeout(() => fetch(one("[data-ahead]").dataset.ahead).catch(() => {}), 100);
}
document.addEventListener("opened", prepareTheNext);
prepareTheNext();
