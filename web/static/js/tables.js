// Rows as tables: plain, or ranked with a bar behind each name.

import { h } from "./dom.js";
import { show } from "./format.js";
import { nameOf, say } from "./frame.js";

const FIRST_ROWS = 10;

const isFigure = (rows, column) => rows.some((row) => typeof row[column] === "number");

// `cells` may give a function for any column, which draws that column from the row.
export function table(
  rows,
  columns = Object.keys(rows[0]),
  { cells = {}, label = columns[0] } = {},
) {
  const kind = (column) => (column !== label && isFigure(rows, column) ? "figure" : "words");
  const kinds = columns.map(kind);
  const head = columns.map((column, index) =>
    h(`th.${kinds[index]}`, { scope: "col" }, nameOf(column)),
  );
  const line = (row) =>
    columns.map((column, index) =>
      h(
        `td.${kinds[index]}`,
        { "data-column": column },
        cells[column]?.(row) ?? show(column, row[column]),
      ),
    );
  const body = rows.map((row) => h("tr", {}, line(row)));
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

// The first column is the name, and the second sets the length of its bar.
export function ranking(rows, columns, { tone = () => "main", name } = {}) {
  const [label, measure] = columns;
  const most = Math.max(...rows.map((row) => row[measure]));
  const bar = (row) =>
    h(
      "div.bar",
      { "--share": row[measure] / (most || 1), "--tone": `var(--${tone(row)})` },
      name?.(row) ?? h("bdi", { title: show(label, row[label]) }, show(label, row[label])),
    );
  return folded(
    h("div.ranking", {}, table(rows, columns, { cells: { [label]: bar } })),
    rows.length,
  );
}

export const scrolling = (node) => h("div.scroll", { tabindex: 0 }, node);

// Shows a table's first rows, and a button for the rest.
export function folded(node, count) {
  if (count <= FIRST_ROWS) return node;
  const labels = [say("more", { count }), say("fewer")];
  const onclick = () => {
    const open = !node.classList.toggle("folded");
    button.textContent = labels[Number(open)];
    button.ariaExpanded = open;
  };
  const button = h("button.more", { "aria-expanded": false, onclick }, labels[0]);
  node.classList.add("folded");
  return [node, button];
}
