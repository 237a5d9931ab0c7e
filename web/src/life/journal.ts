// An instance's journal, and what of it is marked on plots.
import { useMemo, useRef } from "preact/hooks";
import { getAll, instancePath } from "../api/client";
import { usePolled } from "../api/resource";
import type { Instance, JournalEvent } from "../api/types";
import { brief, words } from "../lib/format";
import type { Mark } from "../plots/options";
import { momentOf } from "./watch";

const MOST_KEPT = 30_000;

/** Oldest first. Only what is new is fetched. */
export function useJournal(instance: Instance) {
  const { name, id, branch, state } = instance;
  const kept = useRef({ of: "", events: [] as JournalEvent[] });
  return usePolled(
    momentOf(instance),
    async (signal) => {
      const of = `${id}/${branch}`;
      const old = kept.current.of === of ? kept.current.events : [];
      const path = instancePath(name, "events");
      const fresh = await getAll<JournalEvent>(path, signal, old.at(-1)?.id.toString());
      kept.current = { of, events: fresh.length ? old.concat(fresh).slice(-MOST_KEPT) : old };
      return kept.current.events;
    },
    { everyMs: state === "paused" ? 5000 : 2000, follow: true },
  );
}

/** Events that break the run of a life, or may explain a turn in it. */
const TONES: Record<string, string | undefined> = {
  perturbation_began: "warning",
  faulted: "danger",
  guard: "danger",
  forked: "muted",
  restored: "muted",
  platform_changed: "muted",
  robot_disconnected: "muted",
};

function marksOf(events: JournalEvent[]): Mark[] {
  const marks: Mark[] = [];
  const holding = new Map<unknown, Mark>();
  for (const { kind, age_s, detail } of events) {
    const tone = TONES[kind];
    const began = holding.get(detail.id);
    if (kind === "perturbation_ended" && began) began.until = age_s;
    if (!tone) continue;
    const mark = { x: age_s, tone, label: words(brief(detail.kind ?? kind)) };
    marks.push(mark);
    if (kind === "perturbation_began") holding.set(detail.id, mark);
  }
  return marks;
}

export const useMarks = (events: JournalEvent[] | undefined) =>
  useMemo(() => marksOf(events ?? []), [events]);
