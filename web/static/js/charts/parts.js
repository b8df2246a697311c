// Axes, series and tooltips in the page's colours. Tooltips are nodes, so their text stays text.

import { h } from "../dom.js";
import { isRate, tick } from "../format.js";
import { colour } from "./host.js";

const swatch = ({ tone, dashed }) =>
  h(dashed ? "i.swatch.dashed" : "i.swatch", { "--tone": `var(--${tone})` });

export const legend = (series) =>
  h(
    "div.legend",
    {},
    series.map((one) => h("span", {}, swatch(one), one.name)),
  );

// `content` gives a heading and [series, value] pairs, from ECharts' description of the point.
export const tooltip = (content, trigger = "axis") => ({
  trigger,
  confine: true,
  padding: 0,
  borderWidth: 0,
  backgroundColor: "transparent",
  extraCssText: "box-shadow: none",
  axisPointer: { lineStyle: { color: colour("faint") }, z: 0 },
  formatter(point) {
    const [heading, lines] = content(point);
    const line = ([one, value]) =>
      h("p", {}, swatch(one), h("span", {}, one.name), h("b", {}, value));
    return h("div.tip", {}, h("bdi", {}, heading), lines.map(line));
  },
});

export const GRID = {
  left: 2,
  right: 6,
  top: 10,
  bottom: 2,
  outerBoundsMode: "same",
  outerBoundsContain: "all",
};

export const valueAxis = (column, more) => ({
  type: "value",
  splitNumber: 4,
  minInterval: isRate(column) || column === "weight" ? 0 : 1,
  axisLine: { show: false },
  axisTick: { show: false },
  axisLabel: { color: colour("muted"), formatter: tick(column), hideOverlap: true },
  splitLine: { lineStyle: { color: colour("line") } },
  ...more,
});

export const categoryAxis = (data, labels, more) => ({
  type: "category",
  data,
  axisTick: { show: false },
  axisLine: { lineStyle: { color: colour("line") } },
  axisLabel: { color: colour("muted"), hideOverlap: true, margin: 10, ...labels },
  ...more,
});

const fade = (tone) =>
  new echarts.graphic.LinearGradient(0, 0, 0, 1, [
    { offset: 0, color: echarts.color.modifyAlpha(colour(tone), 0.26) },
    { offset: 1, color: echarts.color.modifyAlpha(colour(tone), 0) },
  ]);

export const line = ({ tone, dashed, thin, area }, data) => ({
  type: "line",
  data,
  color: colour(tone),
  symbol: "circle",
  symbolSize: 7,
  showSymbol: data.length === 1,
  lineStyle: {
    width: dashed || thin ? 1.25 : 2.25,
    type: dashed ? [4, 4] : "solid",
    join: "round",
  },
  areaStyle: area ? { color: fade(tone) } : undefined,
});

export const bars = ({ tone, stack }, data) => ({
  type: "bar",
  data,
  stack,
  color: colour(tone),
  barMaxWidth: 34,
  barCategoryGap: "28%",
  itemStyle: { borderRadius: stack ? 0 : [4, 4, 0, 0] },
});
