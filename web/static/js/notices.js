// What a page shows in place of figures, and what to do about it.

import { h, icon } from "./dom.js";
import { fresh, filters, withQuery } from "./filters.js";
import { job, page, say, text } from "./frame.js";

function notice(key, picture, ...more) {
  const [title, advice] = text.notices[key] ?? text.notices.other;
  return h(
    "section.card.notice.width-12",
    { role: "status", "data-notice": key },
    icon(picture),
    h("h2", {}, title),
    h(
      "p",
      {},
      advice.split("`").map((part, index) => (index % 2 ? h("kbd", {}, part) : part)),
    ),
    more,
  );
}

// A name from the URL goes into a command only if a shell would take it as one plain word.
const plain = (word) => (/^\w[\w.-]*$/.test(word) ? word : "NAME");

export function runCommand(name, dataset) {
  const own = dataset && dataset !== "sample";
  return h("code", {}, `hadoopbox run ${name}${own ? ` PATH --dataset ${plain(dataset)}` : ""}`);
}

export function nothingYet(dataset) {
  if (page === "overview" && !dataset)
    return notice("nothing_run", "terminal", h("code", {}, "make run-all"));
  const command = runCommand(page === "overview" ? "JOB" : job, dataset);
  return notice(dataset ? "not_in_dataset" : "job_not_run", "terminal", command);
}

export const OUTAGES = [
  "store_unavailable",
  "server_unreachable",
  "hbase_unavailable",
  "hbase_behind",
];

export function refusal(code, message) {
  const detail = message && h("p.detail", {}, message);
  if (OUTAGES.includes(code)) return notice(code, "store", detail);
  const href =
    code === "bad_parameter"
      ? withQuery(location.pathname, { dataset: filters().dataset })
      : fresh("/");
  return notice(code, "problem", detail, h("a.button", { href }, say("start_again")));
}
