// Perturbations past and to come, along a life's age.
import type { Instance, Perturbation } from "../../api/types";
import { duration, words } from "../../lib/format";
import { ROUND_SECONDS, type Mark } from "../../plots/options";
import { Card } from "../../ui/card";

const MOST_SHOWN = 200;

interface Props {
  instance: Instance;
  marks: Mark[];
  planned: Perturbation[];
  picked?: number;
  onPick?: (age: number) => void;
}

function upcoming(planned: Perturbation[], tickS: number): Mark[] {
  return planned.flatMap(({ kind, state, tick, end_tick, next_tick }) => {
    const starts = [state === "pending" ? tick : undefined, next_tick];
    return starts
      .filter((start) => start !== undefined)
      .map((start) => ({
        x: start * tickS,
        until: end_tick === undefined ? undefined : (start + end_tick - tick) * tickS,
        label: words(kind),
        tone: "planned",
      }));
  });
}

export function Timeline({ instance: { age_s, tick_s }, marks, planned, picked, onPick }: Props) {
  const past = marks.filter(({ tone }) => tone === "warning").slice(-MOST_SHOWN);
  const all = [...past, ...upcoming(planned, tick_s)].sort((a, b) => a.x - b.x);
  const needed = Math.max(60, 1.5 * age_s, ...all.map((mark) => 1.1 * (mark.until ?? mark.x)));
  const step = ROUND_SECONDS.find((width) => 5 * width >= needed) ?? needed / 5;
  const steps = Math.ceil(needed / step);
  const end = step * steps;
  const percent = (age: number) => `${(100 * age) / end}%`;
  const grain = ROUND_SECONDS.findLast((width) => width <= end / 100) ?? 1;

  function pick(event: MouseEvent & { currentTarget: HTMLElement }) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const age = grain * Math.round((end * (event.clientX - left)) / width / grain);
    if (age > age_s) onPick?.(age);
  }

  let labelledTo = -Infinity;
  return (
    <Card
      title="Timeline"
      hint={onPick && "Click ahead of the present to set when."}
      csv={() => ({
        "from (s)": all.map((mark) => mark.x),
        "until (s)": all.map((mark) => mark.until),
        kind: all.map((mark) => mark.label),
      })}
    >
      <div class={onPick ? "timeline pickable" : "timeline"} onClick={pick}>
        <div class="lived" style={{ width: percent(age_s) }}>
          <span>now</span>
        </div>
        {all.map(({ x, until = x, label, tone }) => {
          const labelled = x >= labelledTo;
          if (labelled) labelledTo = x + end / 6;
          return (
            <div
              class={`moment ${tone}`}
              style={{ left: percent(x), width: percent(until - x) }}
              title={`${label} at ${duration(x, 4)}`}
            >
              {labelled && <span>{label}</span>}
            </div>
          );
        })}
        {picked !== undefined && <div class="moment picked" style={{ left: percent(picked) }} />}
      </div>
      <div class="ruler">
        {Array.from({ length: steps + 1 }, (_, i) => (
          <span>{duration(i * step)}</span>
        ))}
      </div>
    </Card>
  );
}
