import type { Population } from "../api/types";

export interface Band extends Population {
  /** In pixels along the axis. */
  start: number;
  length: number;
}

const GAP_PX = 3;

/** Shares an axis among populations by the root of their size, so that small ones can be seen. */
export function layOut(populations: Population[], start: number, length: number): Band[] {
  const total = populations.reduce((sum, { size }) => sum + Math.sqrt(size), 0);
  const room = length - GAP_PX * (populations.length - 1);
  return populations.map((population) => {
    const band = { ...population, start, length: (room * Math.sqrt(population.size)) / total };
    start += band.length + GAP_PX;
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
