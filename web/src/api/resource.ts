// Hooks that keep something from the daemon up to date.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLatest, visible } from "../lib/hooks";
import { asProblem, changes, get, getAll, type Problem } from "./client";

const RETRY_MS = 2000;

export interface Loaded<T> {
  /** The latest that came. It stays while the next is on its way, also under another key. */
  data?: T;
  problem?: Problem;
}

interface Timing {
  /** The pause after each reply, before the next request. By default there is no next. */
  everyMs?: number;
  /** Loads again after any change in the lab. */
  follow?: boolean;
}

/** Calls `load` whenever `key` changes, unless it is null, and never twice at once. */
export function usePolled<T>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<T>,
  { everyMs = 0, follow = false }: Timing = {},
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const latest = useLatest(load);

  // Not after the next paint, which would add a frame to each request that waits for another.
  useLayoutEffect(() => {
    if (key === null) return;
    const control = new AbortController();
    const { signal } = control;
    let [timer, busy, wanted] = [0, false, false];

    async function refresh() {
      clearTimeout(timer);
      wanted = busy || !visible.value;
      if (wanted) return;
      busy = true;
      let pause = everyMs;
      try {
        const data = await latest.current(signal);
        if (!signal.aborted) setLoaded({ data });
      } catch (error) {
        const problem = asProblem(error);
        if (problem.status === 0 || problem.status > 500) pause = RETRY_MS;
        if (!signal.aborted && problem.status !== 0) setLoaded({ problem });
      }
      busy = false;
      if (!signal.aborted && (wanted || pause)) timer = setTimeout(poll, wanted ? 0 : pause);
    }
    const poll = () => void refresh();

    poll();
    const stopWaking = visible.subscribe(() => wanted && poll());
    const stopFollowing = changes.subscribe(() => follow && poll());
    return () => {
      control.abort();
      clearTimeout(timer);
      stopWaking();
      stopFollowing();
    };
  }, [key, everyMs, follow, latest]);

  return loaded;
}

export const useResource = <T>(path: string, everyMs?: number) =>
  usePolled(path, (signal) => get<T>(path, signal), { everyMs, follow: true });

export const useList = <T>(path: string, everyMs?: number) =>
  usePolled(path, (signal) => getAll<T>(path, signal), { everyMs, follow: true });

/** How fast `value` rises per second of `clock`, measured over a second or more. */
export function useRate(value: number, clock: number, reset = ""): number | undefined {
  const last = useRef<{ value: number; clock: number; reset: string; rate?: number }>();
  const before = last.current;
  if (!before || before.reset !== reset || value < before.value || clock < before.clock)
    last.current = { value, clock, reset };
  else if (clock - before.clock >= 1 && value !== before.value)
    last.current = { value, clock, reset, rate: (value - before.value) / (clock - before.clock) };
  return last.current?.rate;
}
