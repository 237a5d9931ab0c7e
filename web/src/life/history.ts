// The history of an instance and its twins, over the range of age that the address names.
import { get, instancePath } from "../api/client";
import { usePolled } from "../api/resource";
import type { Description, History, Instance, Metric } from "../api/types";
import { spell } from "../lib/format";
import type { Query, Route } from "../lib/router";
import type { Mark } from "../plots/options";
import { momentOf } from "./watch";

const BINS = 200;

/** `from` and `to` are ages in seconds; `last` follows the present; neither is the whole life. */
function rangeOf(query: Route["query"], age: number): [number, number] {
  const [from, to, last] = [Number(query.from), Number(query.to), Number(query.last)];
  if (from >= 0 && to > from) return [from, to];
  return [last > 0 ? Math.max(0, age - last) : 0, Math.max(1, age)];
}

/** The oldest life has the coarsest record of any age, so the others take over its bins. */
async function readAll(lives: Instance[], query: Route["query"], signal: AbortSignal) {
  const oldest = lives.reduce((a, b) => (b.age_s > a.age_s ? b : a));
  const [from, to] = rangeOf(query, oldest.age_s);
  const read = ({ name }: Instance, bins: Query) =>
    get<History>(instancePath(name, "history", { to: spell(Math.floor(to)), ...bins }), signal);

  const first = await read(oldest, { from: spell(Math.floor(from)), bins: BINS });
  const [start = 0, next = Math.ceil(to)] = first.age_s;
  const grid = { from: spell(start), every: spell(next - start) };
  const histories = lives.map(async (life) => ({
    name: life.name,
    history: life === oldest ? first : await read(life, grid),
  }));
  const range: [number, number] = [first.age_s.length < 3 ? start : from, to];
  return { range, lives: await Promise.all(histories) };
}

export function useHistories(lives: Instance[], query: Route["query"]) {
  return usePolled(
    [...lives.map(momentOf), query.from, query.to, query.last].join(),
    (signal) => readAll(lives, query, signal),
    { everyMs: lives.some(({ state }) => state === "running") ? 1000 : 0 },
  );
}

/** Every step has a reward, so a bin without one, before the last with one, has no record. */
export function gapsOf({ age_s, reward = [] }: History): Mark[] {
  const gaps: Mark[] = [];
  let start: number | undefined;
  age_s.forEach((age, i) => {
    if (reward[i] === null) start ??= age;
    else if (start !== undefined) {
      gaps.push({ x: start, until: age, label: "gap", tone: "muted" });
      start = undefined;
    }
  });
  return gaps;
}

/** The body's own measure of its task, or else how often its episodes end. */
export function scoreOf({ metrics }: Description): Metric | undefined {
  const own = metrics.filter((metric) => metric.of_body);
  return (
    own.find(({ name }) => !name.startsWith("reward_")) ??
    metrics.find(({ name }) => name.endsWith("_per_min")) ??
    own[0]
  );
}

/** Those that share an ancestor with it by forking. */
export function twinsOf(instance: Instance, all: Instance[]): Instance[] {
  const parents = new Map(all.map(({ name, origin }) => [name, origin.fork_of]));
  function ancestorOf(name: string) {
    const seen = new Set<string>();
    for (let up = parents.get(name); up && !seen.has(up); up = parents.get(name))
      seen.add((name = up));
    return name;
  }
  const ancestor = ancestorOf(instance.name);
  return all.filter(({ name }) => name !== instance.name && ancestorOf(name) === ancestor);
}
