// The bodies that are drawn in two dimensions, by kind.
import type { Description } from "../api/types";
import { clamp, number } from "../lib/format";
import { colour } from "../lib/theme";
import { disc, fillBox, stroke, write, type Pen } from "../plots/canvas";

type Sketch = (pen: Pen, width: number, height: number, pose: number[], of: Description) => void;

const cartpole: Sketch = (pen, width, height, [x = 0, angle = 0, pole = 1], { scene }) => {
  const half = scene.half_track_m ?? 1;
  const scale = (width - 56) / (2 * half);
  const [middle, rail] = [width / 2, height * 0.66];
  stroke(pen, colour("line"), 3, middle - half * scale, rail, middle + half * scale, rail);
  for (const at of [-half, 0, half]) {
    stroke(pen, colour("muted"), 1, middle + at * scale, rail - 6, middle + at * scale, rail + 6);
    write(pen, `${number(at)} m`, middle + at * scale, rail + 26, colour("muted"), "center");
  }
  const cart = middle + x * scale;
  const length = Math.min(pole * scale * 1.6, rail - 30);
  const tip = [cart + Math.sin(angle) * length, rail - 16 - Math.cos(angle) * length] as const;
  fillBox(pen, colour("series-1"), cart - 20, rail - 20, 40, 16);
  for (const side of [-11, 11]) disc(pen, colour("text"), cart + side, rail - 4, 4);
  stroke(pen, colour("series-2"), 6, cart, rail - 16, ...tip);
  disc(pen, colour("text"), cart, rail - 16, 3);
};

/** A lever that swings about a pivot on the left, between the two marks that it has to pass. */
function swing(marks: [string, string], unit: string, goals: Record<string, number>): Sketch {
  return (pen, width, height, [position = 0, phase = 0], { scene }) => {
    const threshold = scene.threshold ?? scene.margin_hz ?? 1;
    const doing = scene.phases?.[phase] ?? "";
    const length = Math.min(width - 130, height * 0.62);
    const [x, y] = [(width - length - 60) / 2, height / 2 + 8];
    const at = (value: number, radius: number) => {
      const angle = 0.75 * Math.tanh((0.55 * value) / threshold);
      return [x + Math.cos(angle) * radius, y - Math.sin(angle) * radius] as const;
    };
    marks.forEach((mark, i) => {
      const side = i ? -1 : 1;
      const tint = colour(goals[doing] === side ? "accent" : "muted");
      pen.setLineDash(goals[doing] === side ? [] : [2, 5]);
      stroke(pen, tint, 1.5, ...at(side * threshold, 24), ...at(side * threshold, length + 16));
      const label = `${mark} ${number(side * threshold)}${unit}`;
      write(pen, label, ...at(side * threshold, length + 24), tint, "left");
    });
    pen.setLineDash([]);
    const tint = colour(doing === "rewarding" ? "accent" : "series-1");
    stroke(pen, tint, 7, x, y, ...at(position, length));
    disc(pen, tint, ...at(position, length), 11);
    disc(pen, colour("text"), x, y, 8);
    disc(pen, colour(doing === "pausing" ? "line" : "accent"), 18, 18, 5);
    write(pen, doing, 30, 18, colour("text"), "left");
  };
}

/** Any other body: a gauge for each observation, across its nominal range. */
const gauges: Sketch = (pen, width, height, pose, { observations }) => {
  const shown = observations.slice(0, Math.floor((height - 16) / 14));
  const pitch = Math.min(34, (height - 16) / shown.length);
  const [left, length] = [width * 0.3, width * 0.42];
  shown.forEach(({ name, unit, low, high }, i) => {
    const y = height / 2 + (i + 0.5 - shown.length / 2) * pitch;
    const value = pose[i] ?? 0;
    write(pen, name, left - 12, y, colour("muted"), "right");
    stroke(pen, colour("line"), 4, left, y, left + length, y);
    disc(pen, colour("series-1"), left + length * clamp((value - low) / (high - low), 0, 1), y, 5);
    write(pen, `${number(value)} ${unit}`, left + length + 12, y, colour("text"), "left");
  });
};

const sketches: Record<string, Sketch> = {
  cartpole,
  lever: swing(["up", "down"], "", { raising: 1, pressing: -1 }),
  routing: swing(["first", "second"], " Hz", { first: 1, second: -1 }),
};

export const sketchOf = (kind: string) => sketches[kind] ?? gauges;
