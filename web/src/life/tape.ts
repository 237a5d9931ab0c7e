// A stretch of a life, as the body and the raster draw it, whether it is streamed or replayed.
import type { Replay } from "../api/types";

export interface Sample {
  tick: number;
  values: number[];
}

/** Where a picture stands on a tape. */
export interface Playhead {
  tape: Tape;
  tick: number;
  /** The raster shows what follows the tick, and not what led up to it. */
  ahead?: boolean;
}

const LIVE_SPIKES = 1 << 17;
const LIVE_SAMPLES = 600;

function append<T>(list: T[], item: T) {
  if (list.push(item) > LIVE_SAMPLES) list.shift();
}

/** Its memory is fixed: the oldest of everything makes way. */
export class Tape {
  poses: Sample[] = [];
  activity: Sample[] = [];
  gaps: { from: number; to: number }[] = [];
  private readonly ticks: Float64Array;
  private readonly neurons: Uint32Array;
  /** Of all that were ever added. */
  spikeCount = 0;

  constructor(capacity = LIVE_SPIKES) {
    this.ticks = new Float64Array(capacity);
    this.neurons = new Uint32Array(capacity);
  }

  static of({ spikes, frames }: Replay): Tape {
    const tape = new Tape(spikes.ticks.length + 1);
    spikes.ticks.forEach((tick, i) => tape.addSpike(tick, spikes.neurons[i] ?? 0));
    tape.poses = frames.map(({ tick, pose }) => ({ tick, values: pose }));
    tape.activity = frames.map(({ tick, activity }) => ({ tick, values: activity }));
    return tape;
  }

  private addSpike(tick: number, neuron: number) {
    const slot = this.spikeCount++ % this.ticks.length;
    this.ticks[slot] = tick;
    this.neurons[slot] = neuron;
  }

  /** Takes a message of the stream in its binary format, with spikes as the only binary topic. */
  receive(data: string | ArrayBuffer) {
    if (typeof data !== "string") {
      const count = new DataView(data).getUint32(4, true);
      const ticks = new BigInt64Array(data, 8, count);
      const neurons = new Uint32Array(data, 8 + 8 * count, count);
      neurons.forEach((neuron, i) => this.addSpike(Number(ticks[i]), neuron));
      return;
    }
    const message = JSON.parse(data) as
      | { topic: "body"; tick: number; pose: number[] }
      | ({ topic: "activity" } & Sample)
      | { topic: "gap"; of: string; from_tick: number; to_tick: number };
    if (message.topic === "body") append(this.poses, { tick: message.tick, values: message.pose });
    else if (message.topic === "activity") append(this.activity, message);
    else if (message.of === "spikes")
      append(this.gaps, { from: message.from_tick, to: message.to_tick });
  }

  poseAt(tick: number): Sample | undefined {
    return this.poses.findLast((pose) => pose.tick <= tick);
  }

  /** Newest first. */
  forEachSpike(from: number, to: number, visit: (tick: number, neuron: number) => void) {
    const oldest = Math.max(0, this.spikeCount - this.ticks.length);
    for (let i = this.spikeCount - 1; i >= oldest; i--) {
      const slot = i % this.ticks.length;
      const tick = this.ticks[slot] ?? 0;
      if (tick < from) return;
      if (tick <= to) visit(tick, this.neurons[slot] ?? 0);
    }
  }
}
