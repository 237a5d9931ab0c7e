import { post } from "../api/client";
import { useList } from "../api/resource";
import type { Genome, Instance, Json, Preset } from "../api/types";
import { Form } from "../forms/form";
import { go, instanceHref, route } from "../lib/router";
import { Action } from "../ui/actions";
import { Card, PageHead } from "../ui/card";

export const create = (fields: Json) => post("/v1/instances", fields);

export const openInstance = ({ name, body }: Instance) =>
  go(instanceHref(name, body === "remote" ? "robot" : ""));

/** Makes an instance and goes to it, in one click. */
export const StartAction = (props: { from: Json; label?: string; class?: string }) => (
  <Action
    label={props.label ?? "Start"}
    class={props.class}
    call={create(props.from)}
    onDone={openInstance}
  />
);

export const namesOf = (items?: { name: string }[]) => items?.map(({ name }) => name) ?? [];

/** What a life can be made from. */
export function useSources() {
  const presets = useList<Preset>("/v1/presets").data;
  const genomes = useList<Genome>("/v1/genomes").data;
  return { presets, genomes, choices: { preset: namesOf(presets), genome: namesOf(genomes) } };
}

export function CreatePage() {
  const { presets, choices } = useSources();
  const summaryOf = (name?: string) => presets?.find((preset) => preset.name === name)?.summary;
  return (
    <div class="narrow stack">
      <PageHead title="New instance" />
      <Card title="From a preset, a genome, or a body of your own">
        <Form
          shape="NewInstance"
          submit="Create"
          main={["name", "preset", "genome", "seed", "speed", "paused"]}
          folded={{ "Network and body": ["network", "body"] }}
          initial={route.value.query}
          choices={choices}
          refine={({ preset }) => ({
            preset: summaryOf(preset) ? { description: summaryOf(preset) } : {},
          })}
          call={create}
          onDone={openInstance}
        />
      </Card>
    </div>
  );
}
