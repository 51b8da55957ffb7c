// Choosing the allocator, the frame and the range.

// The nearest late frame in one direction, or undefined.
function lateFrame(direction) {
  const { frames } = shownRun();
  let row = countBelow(frames.number, state.frame + (direction > 0)) - (direction < 0);
  while (row >= 0 && row < frames.rows && !frames.late[row]) row += direction;
  return frames.number[row];
}

function showPosition() {
  const run = shownRun();
  const row = rowOf(run, state.frame);
  byId("run").value = state.run;
  byId("number").value = state.frame * (frameCalls || 1);
  Object.assign(byId("slider"), { min: state.from, max: state.to }).value = state.frame;
  byId("position").value = byId("slider").ariaValueText =
    row < 0 ? absence(run, state.frame) : rowTitle(run, row);
  byId("range").textContent = `Showing ${rangeName(state.from, state.to)}`;
  for (const button of byId("levels").children) {
    button.ariaPressed = button.value === `${state.from}-${state.to}`;
  }
}

function showRunControls() {
  const run = shownRun();
  fill(byId("levels"), run.visits.filter(({ name }) => name).map(({ name, first, last }) => {
    const [from, to] = [run.frames.number[first], run.frames.number[last]];
    return element("button", { value: `${from}-${to}`, title: rangeName(from, to),
      onclick: () => go(showingRange(from, to)) }, name);
  }));
  byId("previous-late").hidden = byId("next-late").hidden = !run.frames.late.includes(1);
  byId("to-failure").hidden = !run.failure;
  byId("thinned").textContent = run.stride === 1 ? ""
    : `The run is so long or large that this page has only the worst of every ${run.stride} ${frameNoun}s.`;
}

function showControls() {
  const actions = {
    previous: () => stepping(-1),
    next: () => stepping(1),
    "zoom-in": () => zooming(0.25),
    "zoom-out": () => zooming(4),
    "zoom-all": () => ({ from: firstFrame, to: lastFrame }),
    "previous-late": () => showing(lateFrame(-1) ?? state.frame),
    "next-late": () => showing(lateFrame(1) ?? state.frame),
    "to-failure": () => showing(shownRun().last),
  };
  for (const [id, changes] of Object.entries(actions)) byId(id).onclick = () => go(changes());
  fill(byId("run"), runs.map(({ name }) => element("option", {}, name)));
  byId("run").onchange = ({ target }) => go({ run: target.value });
  byId("slider").oninput = ({ target }) => {
    const wanted = showing(target.valueAsNumber);
    const step = Math.sign(target.valueAsNumber - state.frame);
    glide(wanted.frame === state.frame && Math.abs(target.valueAsNumber - state.frame) === 1
      ? stepping(step) : wanted);
  };
  byId("number").step = frameCalls || 1;
  byId("number").onchange = ({ target }) => {
    if (target.value !== "") go(showing(Math.floor(target.valueAsNumber / (frameCalls || 1))));
    showPosition();
  };
  if (frameCalls) {
    byId("explorer").firstElementChild.textContent = `Call by call, ${count(frameCalls)} at a time`;
    byId("number").ariaLabel = "Call";
  }
  watch("run", showRunControls);
  watch("run frame from to", showPosition);
}
