// Follows a life for the body and the raster.
//
// A life near real time is streamed. A faster one would be a blur of millions of spikes, so it is
// shown in glimpses: a few seconds of it at their true speed, then a jump to its new present.
import { useEffect, useMemo } from "preact/hooks";
import { get, instancePath } from "../api/client";
import { usePolled } from "../api/resource";
import { keepOpen } from "../api/socket";
import type { Description, Instance, Replay } from "../api/types";
import { visible } from "../lib/hooks";
import { useStore } from "../lib/store";
import { RASTER_S } from "./raster";
import { Tape, type Playhead } from "./tape";

const FASTEST_STREAMED = 3;
const GLIMPSE_S = 5;
export const FRAMES_PER_S = 30;

/** Above this, living even a few seconds ahead is too much work to ask for unbidden. */
const MOST_SYNAPSES_AHEAD = 2e6;

export const isRewiring = ({ projections }: Description) =>
  projections.some(({ rule }) => rule === "sampling");

/** Changes when what is read of a life does, except while it runs, which is left to polling. */
export const momentOf = ({ id, branch, state, tick }: Instance) =>
  `${id}/${branch}/${state === "running" ? "" : tick}`;

export const isFlatOut = (instance: Instance) =>
  instance.speed === "max" || instance.advance_to_s !== null;

type Manner = "stream" | "glimpses" | "still";

function mannerOf(instance: Instance): Manner {
  if (instance.body === "remote" || instance.synapses.potential > MOST_SYNAPSES_AHEAD)
    return "stream";
  if (instance.state !== "running") return "still";
  return isFlatOut(instance) || Number(instance.speed) > FASTEST_STREAMED ? "glimpses" : "stream";
}

function useStream({ name, id, branch }: Instance, { populations }: Description, on: boolean) {
  const wanted = useStore(visible) && on;
  const topics = [...new Set(populations.map((one) => (one.spiking ? "spikes" : "activity")))];
  const path = instancePath(name, "stream", { topics: `body,${topics.join()}`, format: "binary" });
  const reel = useMemo(() => ({ tape: new Tape(0), of: `${id}/${branch}` }), [id, branch]);
  useEffect(() => {
    if (!wanted) return;
    return keepOpen(path, {
      open: () => (reel.tape = new Tape()),
      message: (data) => reel.tape.receive(data),
    });
  }, [path, wanted, reel]);
  return reel;
}

export function useWatch(instance: Instance, description: Description) {
  const manner = mannerOf(instance);
  const stream = useStream(instance, description, manner === "stream");
  const moving = manner === "glimpses";

  const { data: glimpse } = usePolled(
    manner === "stream" ? null : momentOf(instance),
    async (signal) => {
      const seconds = RASTER_S + (moving ? GLIMPSE_S : 0);
      const query = { for: `${seconds}s`, frames: seconds * FRAMES_PER_S };
      const replay = await get<Replay>(instancePath(instance.name, "glimpse", query), signal);
      const { from_tick, to_tick } = replay;
      return { tape: Tape.of(replay), from_tick, to_tick, moving, came: performance.now() };
    },
    { everyMs: moving ? 1000 * GLIMPSE_S - 200 : 0, follow: !moving },
  );

  function playhead(): Playhead {
    if (manner === "stream" || !glimpse)
      return { tape: stream.tape, tick: stream.tape.poses.at(-1)?.tick ?? instance.tick };
    const { tape, from_tick, to_tick, came } = glimpse;
    if (!glimpse.moving) return { tape, tick: from_tick, ahead: true };
    const played_s = RASTER_S + (performance.now() - came) / 1000;
    return { tape, tick: Math.min(to_tick, from_tick + played_s / instance.tick_s) };
  }

  return { manner, playhead };
}
