// Zoom and search in an exported flame graph. Frames are listed row by row, the root first.
"use strict";
const MARGIN = 10;
const CHARACTER_WIDTH = 0.59 * 12;
const byId = (id) => document.getElementById(id);
const span = document.documentElement.viewBox.baseVal.width - 2 * MARGIN;
const frames = Array.from(byId("frames").children, (group) => ({
  group,
  name: group.dataset.name,
  left: Number(group.dataset.x),
  weight: Number(group.dataset.w),
  row: Math.abs(group.children[1].y.baseVal.value - group.parentNode.children[0].children[1].y.baseVal.value),
}));
let pattern = "";
let ignoresCase = false;

function cut(name, width) {
  const room = Math.floor(width / CHARACTER_WIDTH);
  const characters = Array.from(name);
  return room < 3 ? "" : characters.length <= room ? name : characters.slice(0, room - 2).join("") + "..";
}

function zoom(focus) {
  const holds = (outer, inner) => Math.abs(inner.left + inner.weight / 2 - outer.left - outer.weight / 2) < outer.weight / 2;
  for (const frame of frames) {
    const isAncestor = frame.row < focus.row && holds(frame, focus);
    const isShown = isAncestor || (frame.row >= focus.row && holds(focus, frame));
    frame.group.setAttribute("display", isShown ? "inline" : "none");
    frame.group.classList.toggle("faded", isAncestor);
    if (!isShown) continue;
    const x = MARGIN + (isAncestor ? 0 : (span * (frame.left - focus.left)) / focus.weight);
    const width = isAncestor ? span : (span * frame.weight) / focus.weight;
    const [, box, label] = frame.group.children;
    box.setAttribute("x", x);
    box.setAttribute("width", width);
    label.setAttribute("x", x + 3);
    label.textContent = cut(frame.name, width);
  }
  byId("reset").setAttribute("display", focus === frames[0] ? "none" : "inline");
}

function search() {
  let expression;
  try {
    expression = new RegExp(pattern, ignoresCase ? "i" : "");
  } catch (error) {
    byId("matched").textContent = error.message;
    return;
  }
  const matches = frames.filter((frame) => frame.group.classList.toggle("match", pattern !== "" && frame.row > 0 && expression.test(frame.name)));
  let covered = 0;
  let reached = 0;
  for (const frame of matches.sort((a, b) => a.left - b.left)) {
    covered += Math.max(0, frame.left + frame.weight - Math.max(frame.left, reached));
    reached = Math.max(reached, frame.left + frame.weight);
  }
  byId("matched").textContent = pattern === "" ? "" : `Matched: ${((100 * covered) / frames[0].weight).toFixed(1)}%`;
  byId("search").textContent = ignoresCase ? "Search (any case)" : "Search";
}

function ask() {
  pattern = prompt("Regular expression (Ctrl-I ignores case):", pattern) ?? pattern;
  search();
}

for (const frame of frames) {
  frame.group.onclick = () => zoom(frame);
  frame.group.onmouseenter = () => (byId("status").textContent = frame.group.children[0].textContent);
  frame.group.onmouseleave = () => (byId("status").textContent = "");
}
byId("reset").onclick = () => zoom(frames[0]);
byId("search").onclick = ask;
byId("search").removeAttribute("display");
window.onkeydown = (event) => {
  if (event.key === "F3" || (event.ctrlKey && event.key === "f")) {
    ask();
  } else if (event.ctrlKey && event.key === "i") {
    ignoresCase = !ignoresCase;
    search();
  } else {
    return;
  }
  event.preventDefault();
};
