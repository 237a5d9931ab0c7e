import { useLayoutEffect, useRef } from "preact/hooks";
import { Store } from "./store";

/** False while the tab is in the background, when nothing is polled or streamed. */
export const visible = new Store(!document.hidden);
document.addEventListener("visibilitychange", () => visible.set(!document.hidden));

/** The value of the latest render, for callbacks that outlive their own. */
export function useLatest<T>(value: T) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

const FRAME_MS = 30;

/** Calls `tick` up to 30 times a second, and less often if it would take over half the time. */
export function useAnimation(tick: () => void) {
  const latest = useLatest(tick);
  useLayoutEffect(() => {
    let due = 0;
    let request = requestAnimationFrame(function step() {
      request = requestAnimationFrame(step);
      const began = performance.now();
      if (began < due) return;
      latest.current();
      due = began + Math.max(FRAME_MS, 2 * (performance.now() - began));
    });
    return () => cancelAnimationFrame(request);
  }, [latest]);
}
