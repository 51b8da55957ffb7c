// The tables of call sites, lumps and symbols: searching, sorting, and lighting a row's blocks.

const ROWS_AT_FIRST = 100;
let rowLimit = ROWS_AT_FIRST;

const shownTable = () => shownRun().tables[state.table];

function ordering({ columns, ranking }) {
  const [, minus, column] = state.sort.match(/^(-?)(\d+)$/) ?? [];
  return column < columns.length ? { column: Number(column), falls: minus === "-" }
    : { column: ranking, falls: true };
}

function matchingRows(table) {
  const { column, falls } = ordering(table);
  const words = state.search.toLowerCase().split(/\s+/);
  const textOf = (row) => row.filter((cell) => typeof cell === "string").join(" ").toLowerCase();
  const compare = table.columns[column].unit === "text"
    ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  return table.rows.filter((row) => words.every((word) => textOf(row).includes(word)))
    .sort((a, b) => (falls ? -1 : 1) * compare(a[column], b[column]));
}

function cellsOf(table, row) {
  const formats = { text: String, count, microseconds: milliseconds };
  const cells = row.map((cell, i) => cell === null ? "unknown" : formats[table.columns[i].unit](cell));
  if (table.hasBlocks) {
    const lit = `${state.table}:${row[0]}`;
    cells[0] = link(row[0], () => {
      go({ lit: state.lit === lit ? "" : lit });
      if (state.lit) byId("heap-title").scrollIntoView();
    });
    cells[0].value = lit;
  }
  return cells;
}

function markLitRow() {
  for (const button of byId("table").querySelectorAll("td button")) {
    button.ariaPressed = button.value === state.lit;
  }
}

function showRows() {
  const table = shownTable();
  const rows = matchingRows(table);
  const { column, falls } = ordering(table);
  const headings = () => [...byId("table").querySelectorAll("th")];
  const focused = headings().findIndex((heading) => heading.contains(document.activeElement));
  const titles = table.columns.map(({ title, unit }, i) => link(title, () =>
    go({ sort: `${(i === column ? !falls : unit !== "text") ? "-" : ""}${i}` })));
  fill(byId("table"), tableOf(table.columns.map(({ unit }) => unit === "text" ? "l" : "r"), titles,
    rows.slice(0, rowLimit).map((row) => cellsOf(table, row))));
  headings()[column].ariaSort = falls ? "descending" : "ascending";
  titles[focused]?.focus({ preventScroll: true });
  markLitRow();
  byId("more-rows").hidden = rows.length <= rowLimit;
  byId("row-count").textContent = `Showing ${count(Math.min(rows.length, rowLimit))} of ` +
    numberOf(rows.length, "row") +
    (state.search ? ` that match, out of ${count(table.rows.length)}.` : ".") +
    (table.hasBlocks ? " A name lights up its blocks in the heap." : " None lies in the zone.");
}

function showTable() {
  const run = shownRun();
  byId("tables-title").textContent = `Totals of ${run.name}` + (run.peakFrame === null
    ? ": none, as its failure comes before anything is counted"
    : `${run.failure ? " up to its failure" : ""}, with the peak in ${frameName(run.peakFrame)}`);
  for (const button of byId("tabs").children) button.ariaPressed = button.value === state.table;
  if (byId("search").value !== state.search) byId("search").value = state.search;
  rowLimit = ROWS_AT_FIRST;
  showRows();
  byId("table").scrollTop = 0;
}

function showTables() {
  fill(byId("tabs"), Object.entries(runs[0].tables)
    .filter(([key]) => runs.some(({ tables }) => tables[key].rows.length > 0))
    .map(([key, { title }]) =>
      element("button", { value: key, onclick: () => go({ table: key, sort: "" }) }, title)));
  byId("search").oninput = ({ target }) => glide({ search: target.value });
  byId("more-rows").onclick = () => {
    rowLimit *= 10;
    showRows();
  };
  watch("run table search sort", showTable);
  watch("lit", markLitRow);
}
