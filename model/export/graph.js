// Pan, zoom, search and details in an exported graph.
"use strict";
const LEAST_ZOOM = 0.02;
const MOST_ZOOM = 20;
const HEADER = 42;
const byId = (id) => document.getElementById(id);
const canvas = document.querySelector("svg");
const boxes = Array.from(byId("boxes").children);
const extent = byId("world").getBBox();
const view = { x: 0, y: 0, scale: 1 };
const pointers = new Map();
let dragged = 0;
let matches = [];

function show(x, y, scale) {
  Object.assign(view, { x, y, scale });
  byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
}

function centre(rect, scale) {
  show(innerWidth / 2 - (rect.x + rect.width / 2) * scale, (innerHeight + HEADER) / 2 - (rect.y + rect.height / 2) * scale, scale);
}

const fittingScale = () => Math.min(innerWidth / (extent.width + 80), (innerHeight - HEADER) / (extent.height + 80), 1.5);

function zoom(x, y, factor) {
  const scale = Math.min(Math.max(view.scale * factor, Math.min(LEAST_ZOOM, fittingScale())), MOST_ZOOM);
  show(x - ((x - view.x) * scale) / view.scale, y - ((y - view.y) * scale) / view.scale, scale);
}

function choose(box, reveal) {
  document.querySelectorAll(".chosen").forEach((element) => element.classList.remove("chosen"));
  byId("details").replaceChildren(box ? byId("about-" + box.id).content.cloneNode(true) : "");
  if (!box) return;
  box.classList.add("chosen");
  document.querySelectorAll(`[data-ends~="${box.id}"]`).forEach((arrow) => arrow.classList.add("chosen"));
  if (reveal) centre(box.getBBox(), Math.max(view.scale, 1));
}

canvas.onpointerdown = (event) => {
  pointers.set(event.pointerId, event);
  dragged = 0;
};
window.onpointerup = window.onpointercancel = (event) => pointers.delete(event.pointerId);
window.onpointermove = (event) => {
  const before = pointers.get(event.pointerId);
  const other = Array.from(pointers.values()).find((pointer) => pointer !== before);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (!before) return;
  pointers.set(event.pointerId, event);
  dragged += apart(event, before);
  if (other) zoom(other.clientX, other.clientY, apart(event, other) / Math.max(apart(before, other), 1));
  else show(view.x + event.clientX - before.clientX, view.y + event.clientY - before.clientY, view.scale);
};
canvas.onclick = (event) => dragged < 4 && choose(event.target.closest("#boxes > g"), false);
canvas.onwheel = (event) => {
  event.preventDefault();
  if (event.ctrlKey) zoom(event.clientX, event.clientY, Math.exp(-event.deltaY / 300));
  else show(view.x - event.deltaX, view.y - event.deltaY, view.scale);
};
byId("details").onclick = (event) => {
  const box = document.querySelector(`[data-nodes~="${event.target.closest("[data-node]")?.dataset.node}"]`);
  if (box) choose(box, true);
};
byId("search").oninput = (event) => {
  const query = event.target.value.toLowerCase();
  matches = boxes.filter((box) => !box.classList.toggle("dimmed", !box.textContent.toLowerCase().includes(query)));
  byId("matched").textContent = query === "" ? "" : `${matches.length} / ${boxes.length}`;
};
window.onkeydown = (event) => {
  if (event.key === "Escape") choose(null);
  else if (event.key === "Enter" && matches.length > 0) choose(matches[matches.push(matches.shift()) - 1], true);
  else if (event.target === byId("search") || event.ctrlKey) return;
  else if (event.key === "f") centre(extent, fittingScale());
  else if (event.key === "r") zoom(innerWidth / 2, innerHeight / 2, 1 / view.scale);
};
centre(extent, fittingScale());
