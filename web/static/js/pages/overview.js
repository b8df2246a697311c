import { card, definitions, measures } from "../cards.js";
import { h, icon } from "../dom.js";
import { fresh } from "../filters.js";
import { moment, seconds, show } from "../format.js";
import { links, nameOf, say, term, text } from "../frame.js";
import { runCommand } from "../notices.js";
import { folded, scrolling, table } from "../tables.js";

// Each job's width, in twelfths.
const JOBS = { weblog: 6, ads: 6, search: 4, gender: 4, recsys: 4 };
const STEP_TONES = ["main", "second", "warm", "rose", "faint"];

async function jobCard(job, get, { dataset, jobs }) {
  const summary = jobs.includes(job) && (await (await import(`./${job}.js`)).headline(get));
  const [title] = text.pages[job];
  const link = h("a.cover", { href: fresh(`/${job}`, { dataset }) }, icon(job), title);
  return h(
    `section.card.job.width-${JOBS[job]}`,
    { "data-card": job },
    h(
      "header",
      {},
      h("h2", {}, link),
      summary && [
        h("p", {}, summary.note),
        h("div.tools", {}, definitions([[title], ...summary.columns.map(term)])),
      ],
    ),
    summary
      ? [measures(summary.row, summary.columns), summary.picture]
      : h("p.empty", {}, say("not_run"), runCommand(job, dataset)),
  );
}

function steps({ steps, seconds: total }) {
  if (!steps?.length) return "";
  const tone = (index) => ({ "--tone": `var(--${STEP_TONES[index % STEP_TONES.length]})` });
  const part = (step, index) => h("i", { "--share": step.seconds / (total || 1), ...tone(index) });
  const line = (step, index) =>
    h(
      "li",
      {},
      h("i.swatch", tone(index)),
      h("span", {}, step.name),
      h("b", {}, seconds(step.seconds)),
    );
  const bar = h("summary", { "aria-label": nameOf("steps") }, h("span.steps", {}, steps.map(part)));
  return h("details", {}, bar, h("ol", {}, steps.map(line)));
}

function runsCard(recent) {
  const columns = [
    "job",
    "dataset",
    "engine",
    "status",
    "started_at",
    "seconds",
    "steps",
    "lines_read",
    "loaded",
    "rejected",
    "skipped",
  ];
  const cells = {
    job: (run) => [h("b", {}, run.job), run.error && h("p.error", {}, run.error)],
    status: (run) => h("span.status", { "data-status": run.status }, show("outcome", run.status)),
    started_at: (run) => moment(run.started_at),
    seconds: (run) => (run.seconds === null ? "–" : seconds(run.seconds)),
    steps,
  };
  const body = () => folded(scrolling(table(recent.rows, columns, { cells })), recent.rows.length);
  return card(recent, body, { width: 12, columns });
}

function rejectsCard(rejects) {
  const columns = ["job", "file", "line_number", "reason", "text"];
  const cells = {
    file: ({ file }) => h("bdi", { title: file }, file?.split("/").pop()),
    text: (row) => h("code", { title: row.text }, row.text),
  };
  const body = () =>
    folded(scrolling(table(rejects.rows, columns, { cells })), rejects.rows.length);
  return card(rejects, body, { width: 12, columns, empty: "no_rejects" });
}

function clusterLinks() {
  const link = ([title, href]) => h("a.button", { href, target: "_blank" }, title, icon("away"));
  const entries = Object.entries(links);
  return (
    entries.length > 0 && h("div.toolbar.links", {}, h("h2", {}, say("cluster")), entries.map(link))
  );
}

export default async function (get, _, context) {
  const ran = context.jobs.length > 0;
  const [rejects, ...jobs] = ran
    ? await Promise.all([
        get("rejects", { limit: 100 }),
        ...Object.keys(JOBS).map((job) => jobCard(job, get, context)),
      ])
    : [];
  return [
    clusterLinks(),
    jobs,
    context.recent.rows.length > 0 && runsCard(context.recent),
    ran && rejectsCard(rejects),
  ];
}
