import { post } from "../../api/client";
import { useList } from "../../api/resource";
import type { Instance, Job, Json } from "../../api/types";
import { Checkboxes } from "../../forms/field";
import { Form } from "../../forms/form";
import { listOf, type Schema, type Texts } from "../../forms/schema";
import { bytes, duration, number } from "../../lib/format";
import { go, href, route } from "../../lib/router";
import { DialogAction } from "../../ui/actions";
import { Card, PageHead } from "../../ui/card";
import { namesOf, useSources } from "../create";

const MAIN = (
  "preset from_genome genome instance seed generations population horizon lives steps " +
  "perturbations warm_up for interval arms horizons seeds"
).split(" ");
const SCHEDULE = ["start_at", "every", "every_age", "keep", "expect"];

const showEstimate = (estimate: Record<string, number>) => (
  <p class="notice">
    At most {number(estimate.most_steps)} steps, which take about {duration(estimate.most_wall_s)},
    with {bytes(estimate.memory_bytes ?? 0)} of memory and {bytes(estimate.disk_bytes ?? 0)} of
    disk.
  </p>
);

/** The items of a field that holds JSON, or none while that is broken. */
function itemsOf(text: string): unknown[] {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return [];
  }
}

const addPerturbation = (text: string, onText: (text: string) => void) => (
  <DialogAction label="Add a perturbation">
    <Form<Json>
      shape="NewPerturbation"
      submit="Add"
      onDone={(step) => onText(JSON.stringify([...itemsOf(text), step]))}
    />
  </DialogAction>
);

/** Arms that are presets are ticked; those that are written out stay as they are. */
const pickArms = (presets: string[]) => (text: string, onText: (text: string) => void) => {
  const arms = itemsOf(text);
  const written = arms.filter((arm) => typeof arm !== "string");
  return (
    <Checkboxes
      choices={presets}
      text={arms.filter((arm) => typeof arm === "string").join()}
      onText={(names) => onText(JSON.stringify([...listOf(names), ...written]))}
    />
  );
};

export function NewJobPage() {
  const { presets, genomes, choices } = useSources();
  const instances = useList<Instance>("/v1/instances").data;

  function refine({ kind = "evolve", preset, from_genome }: Texts): Record<string, Schema> {
    const common = {
      start_at: { format: "date-time", description: "When to run it, or its first run." },
    };
    if (kind !== "evolve")
      return { ...common, perturbations: { type: "array" }, genome: { enum: choices.genome } };
    const defaults =
      genomes?.find(({ name }) => name === from_genome)?.training?.evolve ??
      presets?.find(({ name }) => name === preset)?.evolve;
    const entries = Object.entries(defaults ?? {});
    return {
      ...common,
      ...Object.fromEntries(entries.map(([key, value]) => [key, { default: value }])),
    };
  }

  return (
    <div class="narrow stack">
      <PageHead title="New job" />
      <Card title="What to run">
        <Form<Job>
          shape="NewJob"
          submit="Submit"
          main={MAIN}
          folded={{ Schedule: SCHEDULE }}
          initial={route.value.query}
          choices={{
            preset: choices.preset,
            from_genome: choices.genome,
            instance: namesOf(instances),
          }}
          refine={refine}
          helpers={{ perturbations: addPerturbation, arms: pickArms(choices.preset) }}
          call={(json) => post("/v1/jobs", json)}
          dryRun={{ label: "Estimate", show: showEstimate }}
          onDone={({ id }) => go(href(`/jobs/${id}`))}
        />
      </Card>
    </div>
  );
}
