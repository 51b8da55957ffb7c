// Builds the page, and shows the view that the address asks for.

const everyKey = [...Object.keys(defaults), "size"];

showOverview();
showControls();
showTimelines();
showFrames();
showHeapMaps();
showHistories();
showTables();
watch(everyKey.join(" "), refreshTip);

document.querySelector("main").hidden = false;
Object.assign(state, validated(stateOfAddress()));
notify(everyKey);
addEventListener("resize", () => notify(["size"]));
if (location.hash.length > 1) byId("explorer").scrollIntoView();
