// One tooltip, which is worked out anew whenever the pointer or what lies under it changes.

const TIP_GAP = 14;
const describers = new WeakMap();
let pointer = null;

// `describe(x, y)` gives the text for a point of the canvas, or nothing.
function describeWith(canvas, describe) {
  describers.set(canvas, describe);
}

function refreshTip() {
  const tip = byId("tip");
  const canvas = pointer && document.elementFromPoint(pointer.x, pointer.y);
  const box = canvas?.getBoundingClientRect();
  tip.textContent = describers.get(canvas)?.(pointer.x - box.left, pointer.y - box.top) ?? "";
  tip.hidden = tip.textContent === "";
  if (tip.hidden) return;
  const below = pointer.y + TIP_GAP;
  const right = document.documentElement.clientWidth - tip.offsetWidth - 4;
  tip.style.left = `${Math.max(Math.min(pointer.x + TIP_GAP, right), 4)}px`;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below
    : pointer.y - TIP_GAP - tip.offsetHeight}px`;
}

function followPointer(event) {
  pointer = event.type === "pointerleave" ? null : { x: event.clientX, y: event.clientY };
  refreshTip();
}

addEventListener("pointermove", followPointer);
document.documentElement.addEventListener("pointerleave", followPointer);
addEventListener("scroll", refreshTip);
