// Gives each ECharts instance its node, keeps it at that node's size, and disposes of it.

import { h } from "../dom.js";
import { say } from "../frame.js";

const style = getComputedStyle(document.documentElement);
export const colour = (tone) => style.getPropertyValue(`--${tone}`);

const waiting = new Map();
const charts = new Set();
const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width) echarts.getInstanceByDom(target)?.resize();
  }
});

export function chart(option, kind = "plot") {
  const node = h(`div.chart.${kind}`, { role: "img", "aria-label": say("chart") });
  waiting.set(node, option);
  return node;
}

// A chart can be drawn only once its node is in the page and has a size.
export function drawCharts() {
  for (const old of charts) {
    sizes.unobserve(old.getDom());
    old.dispose();
  }
  charts.clear();
  for (const [node, option] of waiting) {
    if (!node.isConnected) continue;
    const drawn = echarts.init(node, null, { renderer: "svg" });
    drawn.setOption({ animation: false, textStyle: { fontFamily: style.fontFamily }, ...option });
    charts.add(drawn);
    sizes.observe(node);
  }
  waiting.clear();
}
