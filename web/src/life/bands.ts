import type { Population } from "../api/types";
import { colour } from "../lib/theme";
import { write, type Pen } from "../plots/canvas";

export interface Band extends Population {
  /** In pixels along the axis. */
  start: number;
  length: number;
}

const GAP_PX = 3;
const LINE_PX = 12;

/** Shares an axis among populations by the root of their size, so that small ones can be seen. */
export function layOut(populations: Population[], start: number, length: number): Band[] {
  const total = populations.reduce((sum, { size }) => sum + Math.sqrt(size), 0);
  const gap = Math.min(GAP_PX, length / populations.length / 8);
  const room = length - gap * (populations.length - 1);
  return populations.map((population) => {
    const band = { ...population, start, length: (room * Math.sqrt(population.size)) / total };
    start += band.length + gap;
    return band;
  });
}

export const holds = ({ first, size }: Population, neuron: number) =>
  neuron >= first && neuron < first + size;

export const placeOf = (band: Band, neuron: number) =>
  band.start + ((neuron - band.first) * band.length) / band.size;

/** The room that the populations' names take beside an axis. */
export const marginFor = (populations: Population[]) =>
  Math.min(96, 12 + 6.2 * Math.max(0, ...populations.map(({ name }) => name.length)));

/** Those whose names can be written without running into each other, given the room for one. */
export function nameable(bands: Band[], room: (band: Band) => number): Band[] {
  let taken = -Infinity;
  return bands.filter((band) => {
    const middle = band.start + band.length / 2;
    if (middle - room(band) / 2 < taken) return false;
    taken = middle + room(band) / 2;
    return true;
  });
}

/** Writes the names of bands that lie one above the other, to the left of `x`. */
export function nameRows(pen: Pen, rows: Band[], x: number) {
  for (const { name, start, length } of nameable(rows, () => LINE_PX))
    write(pen, name, x - 8, start + length / 2, colour("muted"), "right");
}
