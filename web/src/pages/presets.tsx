import { useState } from "preact/hooks";
import { useList } from "../api/resource";
import type { Preset } from "../api/types";
import { href } from "../lib/router";
import { LinkAction } from "../ui/actions";
import { Card, Pending } from "../ui/card";
import { StartAction } from "./create";

/** One that learns by itself takes simulated hours, which this makes a minute or two. */
const LEARNING_SPEED = 100;

/** Synaptic sampling learns within a life; every other rule has to be tuned first. */
const isForEvolution = ({ network }: Preset) =>
  Object.values(network.projections).every(({ rule }) => rule !== "sampling");

/** The presets of one body. */
function Family({ body, presets }: { body: string; presets: Preset[] }) {
  const [chosen, choose] = useState<string>();
  const preset = presets.find(({ name }) => name === chosen) ?? presets[0];
  if (!preset) return null;
  const { name } = preset;
  const evolves = isForEvolution(preset);
  return (
    <article class="preset" aria-label={body}>
      <div class="row">
        <h3>{body}</h3>
        {presets.length > 1 && (
          <select aria-label="Preset" value={name} onInput={(e) => choose(e.currentTarget.value)}>
            {presets.map((one) => (
              <option value={one.name}>{one.name.replace(`${body}-`, "")}</option>
            ))}
          </select>
        )}
      </div>
      <p>{preset.summary}</p>
      <div class="row">
        {evolves && <LinkAction label="Evolve" to={href("/jobs/new", { preset: name })} />}
        <StartAction
          from={evolves ? { preset: name } : { preset: name, speed: LEARNING_SPEED }}
          class={evolves ? "quiet" : undefined}
        />
        <LinkAction label="Customise" class="quiet" to={href("/new", { preset: name })} />
      </div>
    </article>
  );
}

export function Presets({ title }: { title: string }) {
  const loaded = useList<Preset>("/v1/presets");
  const presets = (loaded.data ?? []).toSorted((a, b) => +isForEvolution(a) - +isForEvolution(b));
  const bodies = [...new Set(presets.map(({ body }) => body.kind))];
  return (
    <Card title={title}>
      {!loaded.data && <Pending of={loaded} />}
      <div class="presets">
        {bodies.map((body) => (
          <Family
            key={body}
            body={body}
            presets={presets.filter((one) => one.body.kind === body)}
          />
        ))}
      </div>
    </Card>
  );
}
