import { useEffect, useState } from "preact/hooks";
import { get, instancePath } from "../api/client";
import { usePolled } from "../api/resource";
import type { History, Instance } from "../api/types";
import { extent, number } from "../lib/format";
import { momentOf } from "../life/watch";

const [WIDTH, HEIGHT, BINS] = [100, 24, 50];

/** A row asks for nothing until the page has stood still this long. */
const SETTLE_MS = 250;

/** The reward over the whole life, and its latest value. */
export function Sparkline({ instance }: { instance: Instance }) {
  const { name, age_s, state } = instance;
  const [settled, settle] = useState(false);
  useEffect(() => {
    if (settled) return;
    let timer = 0;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => settle(true), SETTLE_MS);
    };
    wait();
    addEventListener("scroll", wait, { passive: true });
    return () => {
      clearTimeout(timer);
      removeEventListener("scroll", wait);
    };
  }, [settled]);
  const { data } = usePolled(
    settled && age_s >= 1 ? momentOf(instance) : null,
    (signal) =>
      get<History>(instancePath(name, "history", { metrics: "reward", bins: BINS }), signal),
    { everyMs: state === "running" ? 3000 : 0 },
  );
  const values = (age_s >= 1 && data?.reward?.filter((value) => value !== null)) || [];
  const [low, high] = extent(values);
  const points = values.map((value, i) => {
    const share = high > low ? (value - low) / (high - low) : 0.5;
    return `${(WIDTH * i) / Math.max(1, values.length - 1)},${2 + (HEIGHT - 4) * (1 - share)}`;
  });
  return (
    <div class="sparkline">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Reward over its life"
      >
        <polyline points={points.join(" ")} />
      </svg>
      <span class="optional">{number(values.at(-1))}</span>
    </div>
  );
}
