// Draws the page, and again whenever its filters, its theme or the results change.

import { Problem, Superseded, pulse, reader } from "./api.js";
import { drawCharts } from "./charts/host.js";
import { picker } from "./controls.js";
import { h, icon, present } from "./dom.js";
import { filters, fresh, go, pointLinks } from "./filters.js";
import { job, page, problem, say } from "./frame.js";
import { OUTAGES, nothingYet, refusal } from "./notices.js";

const PULSE_MS = 3000;

const content = document.getElementById("content");
const corner = document.getElementById("datasets");

let store = null; // the last pulse, and a reader for its revision; null after a failure
let latest = 0; // a drawing that finishes after a later one began is thrown away

function datasetControls(published, dataset) {
  const names = [...new Set([...published.map((row) => row.dataset), dataset])].filter(present);
  const shown = published.filter(
    (row) => row.dataset === dataset && [row.job, "overview"].includes(job),
  );
  const pick = (name) => go(fresh(location.pathname, { dataset: name }));
  return [
    shown.some((row) => row.synthetic) &&
      h("span.synthetic", { title: say("synthetic_about") }, icon("synthetic"), say("synthetic")),
    published.length > 0 &&
      picker(
        "dataset",
        say("dataset"),
        names.sort().map((n) => [n, n]),
        dataset,
        pick,
      ),
  ];
}

async function build({ get, runs }) {
  const { rows: published } = await get("datasets");
  const { default: draw } = await import(`./pages/${page}.js`);
  const own = published.filter((row) => [row.job, "overview"].includes(job));
  const dataset = filters().dataset ?? own[0]?.dataset;
  const jobs = own.filter((row) => row.dataset === dataset).map((row) => row.job);
  const within = (view, parameters) => get(view, { dataset, ...parameters });
  const recent = { ...runs, view: "runs", csv: "/api/runs.csv?limit=10000" };
  const cards = [
    !jobs.length && nothingYet(dataset),
    (jobs.length > 0 || page === "overview") &&
      (await draw(within, filters(), { dataset, jobs, recent })),
  ];
  return [cards, datasetControls(published, dataset)];
}

function put(cards, controls = []) {
  const focused = document.activeElement.id;
  content.replaceChildren(...[cards].flat(Infinity).filter(present));
  corner.replaceChildren(...controls.filter(present));
  drawCharts();
  document.getElementById(focused)?.focus({ preventScroll: true });
  content.ariaBusy = false;
}

const connect = (runs) => ({ runs, get: reader(runs.revision) });

async function redraw() {
  const turn = ++latest;
  content.ariaBusy = true;
  pointLinks();
  try {
    store ??= connect(await pulse());
    const built = await build(store);
    if (turn === latest) put(...built);
  } catch (error) {
    if (turn === latest) fail(error);
  }
}

function fail(error) {
  if (error instanceof Superseded || OUTAGES.includes(error.code)) store = null;
  if (error instanceof Superseded) return redraw();
  // Leaving the same notice in place spares a screen reader from hearing it at every pulse.
  if (!store && content.firstChild?.dataset?.notice === error.code) content.ariaBusy = false;
  else put(refusal(error.code, error.message));
  if (!(error instanceof Problem)) throw error;
}

// Only the overview shows runs that have published nothing.
const mark = (runs) => (page === "overview" ? JSON.stringify(runs) : runs.revision);

async function watch() {
  try {
    // Behind a page's own long queries, a pulse would time out and pass for an outage.
    const runs = document.hidden || content.ariaBusy === "true" ? null : await pulse();
    if (runs && (!store || mark(runs) !== mark(store.runs))) {
      store = connect(runs);
      await redraw();
    }
  } catch (error) {
    latest++;
    fail(error);
  } finally {
    setTimeout(watch, PULSE_MS);
  }
}

if (problem) {
  put(refusal(problem.error, problem.message));
} else {
  // Charts measure their labels once, so the font comes first.
  await document.fonts.load("1em Inter");
  // A link within the page, such as "skip to content", also fires popstate.
  let query = location.search;
  addEventListener("popstate", () => {
    if (query !== location.search || !location.hash) redraw();
    query = location.search;
  });
  addEventListener("themechange", redraw);
  await redraw();
  setTimeout(watch, PULSE_MS);
}
