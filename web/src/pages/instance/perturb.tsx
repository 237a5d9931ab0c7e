import { useState } from "preact/hooks";
import { curl, instancePath, remove } from "../../api/client";
import { useList } from "../../api/resource";
import { useCanChange } from "../../api/session";
import type { Description, Json, Perturbation } from "../../api/types";
import { Form } from "../../forms/form";
import { brief, duration, spell, words } from "../../lib/format";
import { href } from "../../lib/router";
import { Action, LinkAction } from "../../ui/actions";
import { Card } from "../../ui/card";
import { Code } from "../../ui/code";
import { Table } from "../../ui/table";
import { namesOf } from "../create";
import { postTo } from "./controls";
import type { TabProps } from "./tab";
import { Timeline } from "./timeline";

function choicesOf(description: Description) {
  return {
    actions: namesOf(description.actions),
    observations: namesOf(description.observations),
    population: namesOf(description.populations),
    projection: namesOf(description.projections),
    property: description.properties,
  };
}

const showPreview = ({ age_s, targets }: Perturbation) => (
  <p class="notice">
    It would begin at the age of {duration(age_s, 4)}. {brief(targets)}
  </p>
);

/** Perturbations that are gathered here, and then scheduled whole or not at all. */
function Protocol(props: { name: string; steps: Json[]; onSteps: (steps: Json[]) => void }) {
  const { name, steps, onSteps } = props;
  const call = postTo(name, "perturbations")(steps);
  const test = { kind: "recovery", instance: name, perturbations: JSON.stringify(steps) };
  return (
    <Card title="Protocol" hint="not scheduled yet">
      <Table
        of={{ data: steps }}
        id={(step) => steps.indexOf(step)}
        empty=""
        columns={[
          { title: "Step", class: "prose", cell: brief },
          {
            title: "",
            cell: (step) => (
              <button class="quiet" onClick={() => onSteps(steps.filter((one) => one !== step))}>
                Remove
              </button>
            ),
          },
        ]}
      />
      <div class="row">
        <Action label="Schedule all" class="primary" call={call} onDone={() => onSteps([])} />
        <LinkAction label="Try it on forks" to={href("/jobs/new", test)} />
      </div>
      <Code label="curl command" text={curl(call)} />
    </Card>
  );
}

export function Perturb({ instance, description, marks }: TabProps) {
  const { name } = instance;
  const planned = useList<Perturbation>(instancePath(name, "perturbations"), 2000);
  const [picked, pick] = useState<number>();
  const [steps, setSteps] = useState<Json[]>([]);
  const canChange = useCanChange();
  return (
    <>
      <Timeline
        {...{ instance, marks, picked }}
        planned={planned.data ?? []}
        onPick={canChange ? pick : undefined}
      />
      {canChange && (
        <Card title="New perturbation" class="half" hint="now, unless you say when">
          <Form
            shape="NewPerturbation"
            submit="Perturb"
            initial={{ at: picked === undefined ? "" : spell(picked) }}
            folded={{ "When, and for how long": ["at", "after", "for", "every", "times"] }}
            choices={choicesOf(description)}
            call={postTo(name, "perturbations")}
            onDone={() => pick(undefined)}
            dryRun={{ label: "Preview", show: showPreview }}
            other={{ label: "Add to a protocol", take: (step) => setSteps([...steps, step]) }}
          />
        </Card>
      )}
      <div class={canChange ? "half stack" : "stack"}>
        {steps.length > 0 && <Protocol name={name} steps={steps} onSteps={setSteps} />}
        <Card title="Planned" hint="to begin, to repeat or to be undone">
          <Table
            of={planned}
            id={(one) => one.id}
            empty="Nothing is planned."
            columns={[
              { title: "Kind", cell: (one) => words(one.kind) },
              { title: "State", cell: (one) => one.state },
              {
                title: "From",
                cell: (one) => duration(one.age_s) + (one.every ? `, every ${one.every}` : ""),
              },
              {
                title: "On",
                class: "prose optional",
                cell: (one) => brief({ ...one.targets, neurons: undefined }),
              },
              {
                title: "",
                cell: (one) =>
                  (one.state === "pending" || one.next_tick !== undefined) && (
                    <Action
                      label="Cancel"
                      call={remove(instancePath(name, `perturbations/${one.id}`))}
                    />
                  ),
              },
            ]}
          />
        </Card>
      </div>
    </>
  );
}
