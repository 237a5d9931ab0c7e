// A past moment, which the daemon lives again from a checkpoint.
import { useMemo, useRef, useState } from "preact/hooks";
import { curl, get, instancePath } from "../../api/client";
import { usePolled } from "../../api/resource";
import type { Channel, Description, Numbers, Replay } from "../../api/types";
import { clamp, duration, spell } from "../../lib/format";
import { useAnimation } from "../../lib/hooks";
import { route, setQuery } from "../../lib/router";
import { useStore } from "../../lib/store";
import { Body } from "../../life/body";
import { Raster } from "../../life/raster";
import { Tape } from "../../life/tape";
import { FRAMES_PER_S } from "../../life/watch";
import { AGE, type Figure } from "../../plots/options";
import { PlotCard } from "../../plots/plot";
import { Alert, Card, Empty } from "../../ui/card";
import { Code } from "../../ui/code";
import { ForkAction } from "./controls";
import type { TabProps } from "./tab";

const LENGTHS_S = [2, 10, 30, 60];
const MOST_CHANNELS = 7;

interface PlayerProps {
  replay: Replay;
  description: Description;
  tickS: number;
}

function Steps({ replay: { steps }, description, tickS }: PlayerProps) {
  const xs = useMemo(() => steps.ticks.map((tick) => tick * tickS), [steps, tickS]);
  const figure = (y: string, lines: Figure["lines"]) => ({ x: AGE, y, xs, lines });
  const linesOf = (channels: Channel[], columns: Record<string, Numbers>) =>
    channels.slice(0, MOST_CHANNELS).map(({ name, unit }) => ({
      label: unit ? `${name} (${unit})` : name,
      values: columns[name] ?? [],
    }));
  const channels = (
    title: "Observations" | "Actions",
    all: Channel[],
    columns: Record<string, Numbers>,
  ) => (
    <PlotCard
      title={title}
      class="third"
      hint={all.length > MOST_CHANNELS ? `the first ${MOST_CHANNELS} of ${all.length}` : undefined}
      figure={figure("value", linesOf(all, columns))}
    />
  );
  const reward = "reward per step";
  return (
    <>
      <PlotCard
        title="Reward"
        class="third"
        figure={figure(reward, [{ label: reward, values: steps.reward }])}
      />
      {channels("Observations", description.observations, steps.observations)}
      {channels("Actions", description.actions, steps.actions)}
    </>
  );
}

function Player({ replay, description, tickS }: PlayerProps) {
  const { from_tick, to_tick } = replay;
  const tape = useMemo(() => Tape.of(replay), [replay]);
  const [tick, setTick] = useState(from_tick);
  const [rate, setRate] = useState(1);
  const [started, setStarted] = useState<{ tick: number; at: number } | undefined>({
    tick,
    at: performance.now(),
  });
  const playFrom = (tick: number) => setStarted({ tick, at: performance.now() });

  useAnimation(() => {
    if (!started) return;
    const reached = started.tick + (rate * (performance.now() - started.at)) / 1000 / tickS;
    setTick(Math.min(to_tick, reached));
    if (reached >= to_tick) setStarted(undefined);
  });

  const playhead = () => ({ tape, tick });
  return (
    <>
      <div class="row toolbar">
        <button
          class="steady"
          onClick={() =>
            started ? setStarted(undefined) : playFrom(tick < to_tick ? tick : from_tick)
          }
        >
          {started ? "Stop" : "Play"}
        </button>
        <div class="segments" role="group" aria-label="Playing speed">
          {[0.1, 1].map((one) => (
            <button
              aria-pressed={one === rate}
              onClick={() => {
                setRate(one);
                if (started) playFrom(tick);
              }}
            >
              {one}×
            </button>
          ))}
        </div>
        <input
          type="range"
          aria-label="Position"
          min={from_tick}
          max={to_tick}
          value={tick}
          onInput={(event) => {
            setStarted(undefined);
            setTick(event.currentTarget.valueAsNumber);
          }}
        />
      </div>
      <Body description={description} playhead={playhead} />
      <Raster populations={description.populations} tickS={tickS} playhead={playhead} />
    </>
  );
}

export function ReplayTab({ instance: { name, branch, age_s, tick_s }, description }: TabProps) {
  const { query } = useStore(route);
  // The present as it was when the moment was chosen, so that a running life does not move it.
  const chosen = useRef({ query, branch, age_s });
  if (chosen.current.query !== query || chosen.current.branch !== branch || !chosen.current.age_s)
    chosen.current = { query, branch, age_s };
  const present = chosen.current.age_s;
  const [dragged, drag] = useState<number>();
  const length = LENGTHS_S.find((one) => one === Number(query.for)) ?? 10;
  const wanted = Number(query.at ?? Math.floor(present - length)) || 0;
  const at = clamp(wanted, 0, Math.max(0, Math.floor(present - 1)));
  const to = Math.min(at + length, present);
  const frames = Math.ceil((to - at) * FRAMES_PER_S);
  const path = instancePath(name, "replay", { from: spell(at), to: spell(to), frames });
  const key = age_s > 0 ? [branch, path].join() : null;
  const { data, problem } = usePolled(key, async (signal) => ({
    key,
    replay: await get<Replay>(path, signal),
  }));
  const player = data?.key === key && { replay: data.replay, description, tickS: tick_s };

  if (key === null) return <Empty>This life has no past yet.</Empty>;
  return (
    <>
      <Card
        title="Moment"
        hint={`${duration(length)} from the age of ${duration(dragged ?? at, 4)}`}
        tools={<ForkAction name={name} at={spell(at)} label="Fork from here" />}
      >
        <div class="row">
          <input
            type="range"
            aria-label="Age"
            max={Math.floor(age_s)}
            value={dragged ?? at}
            onInput={(event) => drag(event.currentTarget.valueAsNumber)}
            onChange={(event) => {
              setQuery({ at: event.currentTarget.value });
              drag(undefined);
            }}
          />
          <div class="segments" role="group" aria-label="Length">
            {LENGTHS_S.map((one) => (
              <button aria-pressed={one === length} onClick={() => setQuery({ at, for: one })}>
                {duration(one)}
              </button>
            ))}
          </div>
        </div>
        <Code label="curl command" text={curl({ method: "GET", path })} />
      </Card>
      {problem && <Alert>{problem.message}</Alert>}
      {!problem && !player && <Empty>Living it again from the checkpoint before…</Empty>}
      {player && <Player key={key} {...player} />}
      {player && <Steps {...player} />}
    </>
  );
}
