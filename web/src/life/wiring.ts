// The connections between neurons, and how they differ from the time before.
import type { Population, Synapses } from "../api/types";
import { holds } from "./bands";

export interface Connection {
  pre: number;
  post: number;
  /** Of all its synapses together. */
  weight: number;
}

export interface Wiring {
  connections: Map<number, Connection>;
  appeared: Connection[];
  retracted: Connection[];
  sources: Population[];
  targets: Population[];
  /** A magnitude that few weights exceed. */
  strong: number;
}

const MOST_NEURONS = 2 ** 26;

/** `synapses` are the functional ones. */
export function wiringOf(synapses: Synapses, populations: Population[], before?: Wiring): Wiring {
  const connections = new Map<number, Connection>();
  synapses.pre.forEach((pre, i) => {
    const post = synapses.post[i] ?? 0;
    const key = pre * MOST_NEURONS + post;
    const weight = (connections.get(key)?.weight ?? 0) + (synapses.weight[i] ?? 0);
    connections.set(key, { pre, post, weight });
  });
  const onlyIn = (these: Map<number, Connection>, those: Map<number, Connection>) =>
    [...these].filter(([key]) => !those.has(key)).map(([, connection]) => connection);
  const among = (neurons: number[]) =>
    populations.filter((population) => neurons.some((neuron) => holds(population, neuron)));
  const sizes = Float32Array.from(connections.values(), ({ weight }) => Math.abs(weight)).sort();
  return {
    connections,
    appeared: before ? onlyIn(connections, before.connections) : [],
    retracted: before ? onlyIn(before.connections, connections) : [],
    sources: among(synapses.pre),
    targets: among(synapses.post),
    strong: sizes[Math.floor(sizes.length * 0.98)] ?? 1,
  };
}
