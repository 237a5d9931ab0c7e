import type { Numbers } from "../api/types";
import { extent } from "../lib/format";
import type { Figure } from "./options";

const BINS = 48;

export function histogram(values: Numbers, x: string, y: string): Figure {
  const [low, high] = extent(values);
  if (low > high) return { x, y, xs: [], lines: [] };
  const width = (high - low || 1) / BINS;
  const counts = new Array<number>(BINS).fill(0);
  for (const value of values) {
    if (value === null) continue;
    const bin = Math.min(BINS - 1, Math.floor((value - low) / width));
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return {
    x,
    y,
    xs: counts.map((_, bin) => low + (bin + 0.5) * width),
    lines: [{ label: y, values: counts }],
    style: "bars",
    xRange: [low - width, low + (BINS + 1) * width],
  };
}
