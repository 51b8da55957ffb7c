// The terminal's reports, which come as blocks of text and tables.

function commandBlock(text) {
  const code = element("code", {}, text);
  const button = element("button", {}, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  };
  button.onblur = () => { button.textContent = "Copy"; };
  return element("div", { className: "command" }, code, button);
}

function tableBlock({ layout, titleRows, cells }) {
  const rows = [];
  for (let i = 0; i < cells.length; i += layout.length) rows.push(cells.slice(i, i + layout.length));
  const heads = rows.splice(0, titleRows);
  const titles = heads[0]?.map((_, i) => heads.map((row) => row[i]).join(" ").trim());
  return scrolling(tableOf(layout, titles, rows));
}

function proseOf(blocks) {
  const makers = {
    text: ({ text }) => text.split(/\n+/).map((line) => element("p", {}, line.trim())),
    labelled: ({ rows }) => element("dl", { className: "labelled" }, definitions(rows)),
    heading: ({ text }) => element("h4", {}, text.replace(/:$/, "")),
    item: ({ text }) => element("p", { className: "item" }, text),
    command: ({ text }) => commandBlock(text),
    table: tableBlock,
  };
  return blocks.map((block) => makers[block.kind](block));
}
