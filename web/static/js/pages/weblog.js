import { gather } from "../api.js";
import { definitions, figure, figureCard, rankingCard } from "../cards.js";
import { plot, spark } from "../charts/kinds.js";
import { form, input, picker, segments, toolbar } from "../controls.js";
import { h } from "../dom.js";
import { choose } from "../filters.js";
import { addDays, days, daysBetween, isRate, month, shortDay, signed } from "../format.js";
import { nameOf, say, term } from "../frame.js";
import { heatMap } from "../heatmap.js";

const METRICS = ["page_views", "unique_ips", "visits", "bounce_rate", "registrations"];
const PRESETS = [7, 28, 90, 365];
const FEW = 4; // a line through fewer points suggests a trend that they cannot show
const STATUS_TONES = { 2: "good", 3: "main", 4: "warm", 5: "bad" };

const said = (keys) => keys.map((key) => [key, say(key)]);

export async function headline(get) {
  const { range, total, daily } = await gather({
    range: get("weblog/range"),
    total: get("weblog/traffic", { by: "total" }),
    daily: get("weblog/traffic"),
  });
  return {
    row: total.rows[0],
    columns: ["page_views", "visits", "bounce_rate"],
    note: days(range.rows[0].from, range.rows[0].to),
    picture: spark(daily.rows.map((row) => row.page_views)),
  };
}

// Traffic and unique IPs are two views, because only the first is a sum of days.
async function measure(get, parameters) {
  const [traffic, ips] = await Promise.all(
    ["traffic", "unique-ips"].map((view) => get(`weblog/${view}`, parameters)),
  );
  return { traffic, ips, rows: traffic.rows.map((row, index) => ({ ...row, ...ips.rows[index] })) };
}

function controls(range, sites, { by, site }) {
  const presets = PRESETS.filter((count) => count <= daysBetween(range.first_day, range.last_day));
  const start = (preset) =>
    preset === "all" ? range.first_day : addDays(range.last_day, 1 - preset);
  const current = [...presets, "all"].find(
    (p) => range.from === start(p) && range.to === range.last_day,
  );
  const options = [...presets.map((count) => [count, say("days", { count })]), ...said(["all"])];
  const names = [...new Set([...sites.rows.map((row) => row.site), site])].filter(Boolean);
  const day = (name) =>
    input(name, nameOf(name), {
      type: "date",
      value: range[name],
      min: "1000-01-01",
      max: "9999-12-31",
    });
  return toolbar(
    segments("range", say("range"), options, current, (p) =>
      choose({ from: start(p), to: range.last_day }),
    ),
    form("range", day("from"), h("span", {}, "–"), day("to")),
    segments("by", say("by"), said(["day", "week", "month"]), by),
    (names.length > 1 || site) &&
      picker("site", nameOf("site"), [["", say("all_sites")], ...names.map((n) => [n, n])], site),
  );
}

function change(column, now, before) {
  const points = isRate(column);
  if (!before || now[column] === null || (points ? before[column] === null : !before[column])) {
    return h("p.change", {}, say("no_comparison"));
  }
  const amount = 100 * (points ? now[column] - before[column] : now[column] / before[column] - 1);
  const better = column === "bounce_rate" ? amount < 0 : amount > 0;
  const tone = Math.abs(amount) < 0.05 ? "level" : better ? "better" : "worse";
  const words = say(points ? "points" : "per_cent", { amount: signed(amount) });
  return h(
    "p.change",
    {},
    h(`b.${tone}`, { "data-change": column }, words),
    say("against_previous"),
  );
}

function metricTile(column, chosen, now, before, series) {
  const onclick = () => choose({ metric: column });
  const button = h(
    "button.cover",
    { id: `metric-${column}`, "aria-pressed": chosen, onclick },
    nameOf(column),
  );
  return h(
    "div.tile",
    {},
    h("header", {}, button, definitions([term(column)])),
    figure(column, now[column]),
    change(column, now, before),
    series.length >= FEW &&
      spark(
        series.map((row) => row[column]),
        { tone: chosen ? "main" : "faint" },
      ),
  );
}

function trend(series, earlier, metric, axis, note) {
  const drawn = [{ column: metric, tone: "main", area: true, bar: series.rows.length < FEW }];
  if (earlier) {
    drawn.push({
      column: metric,
      tone: "faint",
      dashed: true,
      rows: earlier.rows,
      name: say("previous"),
    });
  }
  return figureCard(
    metric === "unique_ips" ? series.ips : series.traffic,
    () => plot(series.rows, { ...axis, series: drawn }),
    {
      key: "weblog/trend",
      title: nameOf(metric),
      note,
      width: 12,
      columns: ["from", "to", metric],
    },
  );
}

function peopleAndBots(traffic, axis) {
  const rows = traffic.rows.map(apart);
  const series = [
    { column: "people_requests", tone: "main", bar: true, stack: "requests" },
    { column: "bot_requests", tone: "warm", bar: true, stack: "requests" },
  ];
  const columns = ["from", "to", "people_requests", "bot_requests"];
  return figureCard({ ...traffic, rows }, () => plot(rows, { ...axis, series, kind: "short" }), {
    columns,
  });
}

const apart = (row) => ({ ...row, people_requests: row.requests - row.bot_requests });

function week(hours, who) {
  const [column, tone] = who === "bots" ? ["bot_requests", "warm"] : ["page_views", "main"];
  return figureCard(hours, () => heatMap(hours.rows, column, tone), {
    columns: ["weekday", "hour", column],
    controls: segments("who", say("who"), said(["people", "bots"]), who),
  });
}

export default async function (get, { from, to, site, by, metric = METRICS[0], who = "people" }) {
  const [range] = (await get("weblog/range", { from, to })).rows;
  const length = daysBetween(range.from, range.to) + 1;
  by ??= length <= 366 ? "day" : length <= 1500 ? "week" : "month";
  const scope = { from: range.from, to: range.to, site };
  const top = (view, more) => get(`weblog/${view}`, { ...scope, limit: 100, ...more });
  // A period that reaches outside the loaded days would show a rise or fall that never happened.
  const comparable =
    daysBetween(range.first_day, range.from) >= length && range.to <= range.last_day;
  const previous = (unit) => comparable && measure(get, { ...scope, by: unit, period: "previous" });
  const data = await gather({
    now: measure(get, { ...scope, by: "total" }),
    series: measure(get, { ...scope, by }),
    before: previous("total"),
    earlier: previous(by),
    hours: get("weblog/hours", scope),
    sites: top("sites", { site: null, limit: 1000 }),
    ...Object.fromEntries(
      [
        "sections",
        "pages",
        "entry-pages",
        "referrers",
        "statuses",
        "missing-pages",
        "bots",
        "browsers",
        "request-kinds",
      ].map((view) => [view, top(view)]),
    ),
  });
  const axis = {
    label: (row) => (by === "month" ? month : shortDay)(row.from),
    heading: (row) => days(row.from, row.to),
  };
  const [now, before] = [data.now.rows[0], data.before.rows?.[0]];
  const note = before
    ? say("versus", { now: axis.heading(now), before: axis.heading(before) })
    : axis.heading(now);
  const statuses = { ...data.statuses, rows: data.statuses.rows.map(apart) };
  return [
    controls(range, data.sites, { by, site }),
    h(
      "div.tiles",
      {},
      METRICS.map((m) => metricTile(m, m === metric, now, before, data.series.rows)),
    ),
    trend(data.series, data.earlier, metric, axis, note),
    week(data.hours, who),
    peopleAndBots(data.series.traffic, axis),
    rankingCard(data.pages, ["path", "page_views"]),
    rankingCard(data["entry-pages"], ["path", "visits", "bounces"]),
    rankingCard(data.sections, ["section", "page_views"], { width: 4 }),
    rankingCard(data.referrers, ["referrer", "page_views"], { width: 4, tone: () => "second" }),
    rankingCard(data.browsers, ["browser", "page_views"], { width: 4, tone: () => "second" }),
    rankingCard(statuses, ["status", "requests", "people_requests", "bot_requests"], {
      tone: (row) => STATUS_TONES[String(row.status)[0]] ?? "faint",
    }),
    rankingCard(data["request-kinds"], ["kind", "requests"]),
    rankingCard(data["missing-pages"], ["path", "requests"], { tone: () => "bad" }),
    rankingCard(data.bots, ["bot", "requests"], { tone: () => "warm" }),
  ];
}
