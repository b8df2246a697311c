import { gather } from "../api.js";
import { rankingCard, tiles } from "../cards.js";
import { form, input } from "../controls.js";
import { h } from "../dom.js";
import { show } from "../format.js";
import { nameOf } from "../frame.js";

const tone = (row) => (row.model === "item_to_item" ? "main" : "faint");

async function summary(get) {
  const { tables, evaluation } = await gather({
    tables: get("recsys/tables"),
    evaluation: get("recsys/evaluation"),
  });
  const size = (name) =>
    tables.rows.find((row) => row.table_name === `movielens_${name}`)?.row_count;
  const rate = (model) => evaluation.rows.find((row) => row.model === model)?.hit_rate;
  const row = {
    users: size("user_meta"),
    films: size("item_meta"),
    ratings: size("user_behavior"),
    hit_rate: rate("item_to_item"),
    popular_hit_rate: rate("most_popular"),
  };
  return { tables, evaluation, row };
}

export async function headline(get) {
  const { row, evaluation } = await summary(get);
  const most = Math.max(...evaluation.rows.map((one) => one.hit_rate)) || 1;
  const bar = (one) =>
    h(
      "div.bar",
      { "--share": one.hit_rate / most, "--tone": `var(--${tone(one)})` },
      h("span", {}, show("model", one.model)),
    );
  return {
    row,
    columns: ["ratings", "hit_rate", "popular_hit_rate"],
    picture: h("div.bars", {}, evaluation.rows.map(bar)),
  };
}

export default async function (get, { user }) {
  const [{ tables, evaluation, row }, list] = await Promise.all([
    summary(get),
    get("recsys/recommendations", { user }),
  ]);
  const value = user ?? list.rows[0]?.user_id;
  const controls = form(
    "user",
    h("span", {}, nameOf("user")),
    input("user", nameOf("user"), { type: "text", value }),
  );
  return [
    tiles(row, Object.keys(row)),
    rankingCard(list, ["title", "score", "item_id"], { controls, width: 7, empty: "no_such_user" }),
    h(
      "div.stack.width-5",
      {},
      rankingCard(evaluation, ["model", "hit_rate", "hits", "users"], { tone }),
      rankingCard(tables, ["table_name", "row_count"], { tone: () => "second" }),
    ),
  ];
}
