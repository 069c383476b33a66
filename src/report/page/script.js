// Copies commands, applies a menu at once, and refreshes the page in place. The page reads the same without it.
"use strict";
const REFRESH_MS = 15000;
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
document.documentElement.classList.add("scripted");

async function copy(button) {
  const code = one("pre", button.parentElement);
  let copied = true;
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // Browsers have no clipboard API for plain HTTP, except on localhost.
    getSelection().selectAllChildren(code);
    copied = document.execCommand("copy");
    if (copied) getSelection().removeAllRanges();
  }
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.addEventListener("click", ({ target }) => target.matches(".command button") && copy(target));
document.addEventListener("change", ({ target }) => target.matches("select") && target.form.submit());

function show(fresh) {
  for (const old of all("details[id]")) {
    const same = fresh.getElementById(old.id);
    if (same) same.open = old.open;
  }
  // Whoever types keeps their text, an open menu stays open, and whoever has selected text keeps that section.
  const focused = document.activeElement;
  const main = one("main");
  const parts = [...one("main", fresh).children].map((part) => {
    const old = part.id && document.getElementById(part.id);
    if (old?.matches?.("form")) {
      all("select", part).forEach((menu) => old[menu.name] == focused || old[menu.name].replaceWith(menu));
      return old;
    }
    const isSelected = old && !getSelection().isCollapsed && getSelection().containsNode(old, true);
    return old && (old.isEqualNode(part) || (isSelected && old.matches("section"))) ? old : part;
  });
  [...main.children].filter((old) => !parts.includes(old)).forEach((old) => old.remove());
  parts.forEach((part, index) => main.children[index] == part || main.insertBefore(part, main.children[index]));
  if (!focused.isConnected) {
    const holder = focused.closest("[id]");
    const same = holder && document.getElementById(holder.id);
    const place = same && all("*", holder).indexOf(focused);
    if (same) all("*", same)[place]?.focus({ preventScroll: true });
  }
  one("#as-of").replaceWith(one("#as-of", fresh));
  document.title = fresh.title;
}

let paused = false;
async function refresh() {
  if (paused) return;
  let answers = true;
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(REFRESH_MS) });
    if (!response.ok) throw new Error(response.statusText);
    show(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch {
    answers = false;
    document.title = "no answer · kubegap";
  }
  one("#silent").hidden = answers;
  document.body.classList.toggle("outdated", !answers);
}

const pause = one("#pause");
if (pause) {
  pause.hidden = false;
  pause.onclick = () => {
    paused = !paused;
    pause.textContent = paused ? "Paused: resume" : "Pause";
    refresh();
  };
  setInterval(refresh, REFRESH_MS);
  // Browsers slow the timers of a hidden tab.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
