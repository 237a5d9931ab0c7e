// Plots of history, with the controls of their range and of the twins on them.
import { useMemo } from "preact/hooks";
import { useList } from "../api/resource";
import type { Instance, Metric } from "../api/types";
import { Checkboxes } from "../forms/field";
import { listOf } from "../forms/schema";
import { duration, heading, words } from "../lib/format";
import { instanceHref, route, setQuery } from "../lib/router";
import { useStore } from "../lib/store";
import { AGE, type Figure, type Mark } from "../plots/options";
import { PlotCard } from "../plots/plot";
import { gapsOf, twinsOf, useHistories } from "./history";

const SPANS = [60, 3600, 86400, 30 * 86400];
const LEAST_SPAN_S = 10;

/** For the metrics that the API gives no unit. */
const AXES: Record<string, string | undefined> = {
  reward: "reward per step",
  functional_synapses: "synapses",
};

const axisOf = ({ name, unit }: Metric) =>
  AXES[name] ?? (unit ? `${words(name.replace(/_(s|hz|per_min)$/, ""))} (${unit})` : words(name));

function zoom(from: number, to: number) {
  const span = Math.ceil(Math.max(LEAST_SPAN_S, to - from));
  const start = Math.max(0, Math.round((from + to - span) / 2));
  setQuery({ last: undefined, from: start, to: start + span });
}

function RangeControls({ range: [from, to] }: { range: [number, number] }) {
  const { query } = useStore(route);
  const span = to - from;
  const follow = (last?: number) => (
    <button
      aria-pressed={!query.to && query.last === last?.toString()}
      onClick={() => setQuery({ last, from: undefined, to: undefined })}
    >
      {last ? duration(last) : "All"}
    </button>
  );
  const move = (label: string, sign: string, left: number, right: number) => (
    <button
      aria-label={label}
      title={label}
      onClick={() => zoom(from + left * span, to + right * span)}
    >
      {sign}
    </button>
  );
  return (
    <>
      <div class="segments" role="group" aria-label="Range of age">
        {SPANS.map(follow)}
        {follow()}
      </div>
      <div class="segments">
        {move("Earlier", "‹", -0.5, -0.5)}
        {move("Zoom out", "−", -0.5, 0.5)}
        {move("Zoom in", "+", 0.25, -0.25)}
        {move("Later", "›", 0.5, 0.5)}
      </div>
    </>
  );
}

interface Props {
  instance: Instance;
  metrics: Metric[];
  marks: Mark[];
  class: string;
}

export function Curves({ instance, metrics, marks, ...rest }: Props) {
  const { query } = useStore(route);
  const overlaid = listOf(query.with);
  const all = useList<Instance>("/v1/instances", overlaid.length ? 2000 : 0).data ?? [];
  const others = all.filter(({ name }) => overlaid.includes(name) && name !== instance.name);
  const twins = [...new Set([...twinsOf(instance, all), ...others].map(({ name }) => name))];
  const { data, problem } = useHistories([instance, ...others], query);
  const own = data?.lives[0]?.history;
  const picked = Number(query.at);

  const allMarks = useMemo(() => {
    const pick = picked >= 0 ? [{ x: picked, label: "picked", tone: "accent" }] : [];
    return [...marks, ...(own ? gapsOf(own) : []), ...pick].sort((a, b) => a.x - b.x);
  }, [marks, own, picked]);

  const figureOf = (metric: Metric): Figure | undefined =>
    data && {
      x: AGE,
      y: axisOf(metric),
      xs: own?.age_s ?? [],
      lines: data.lives.map(({ name, history }) => ({
        label: name,
        values: history[metric.name] ?? history.age_s.map(() => null),
      })),
      xRange: data.range,
      marks: allMarks,
      onZoom: zoom,
      onPick: (age) => setQuery({ at: Math.floor(Math.min(age, instance.age_s)) }),
    };

  return (
    <>
      <div class="row toolbar">
        <RangeControls range={data?.range ?? [0, instance.age_s]} />
        {twins.length > 0 && (
          <div class="row" role="group" aria-label="Overlay">
            <span class="hint">Overlay</span>
            <Checkboxes
              choices={twins}
              text={query.with ?? ""}
              onText={(text) => setQuery({ with: text })}
            />
          </div>
        )}
        {picked >= 0 ? (
          <a class="button push" href={instanceHref(instance.name, "replay", { at: picked })}>
            Replay from {duration(picked, 4)}
          </a>
        ) : (
          <span class="hint push optional">Drag to zoom. Click to pick a moment to replay.</span>
        )}
      </div>
      {metrics.map((metric) => (
        <PlotCard
          key={metric.name}
          class={rest.class}
          title={heading(metric.name.replace(/_(s|hz)$/, ""))}
          hint={metric.help}
          figure={figureOf(metric)}
          height={190}
          empty={problem?.message ?? (data ? "Nothing is recorded in this range." : "Loading…")}
        />
      ))}
    </>
  );
}
