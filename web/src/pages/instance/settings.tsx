import { instancePath, remove } from "../../api/client";
import { useCanChange } from "../../api/session";
import { Form } from "../../forms/form";
import { toText } from "../../forms/schema";
import { clockTime } from "../../lib/format";
import { go, href } from "../../lib/router";
import { Action, LinkAction } from "../../ui/actions";
import { Card, Facts } from "../../ui/card";
import { Code } from "../../ui/code";
import { change } from "./controls";
import type { TabProps } from "./tab";

export function Settings({ instance, description }: TabProps) {
  const { name, notes, speed, guards } = instance;
  const canChange = useCanChange();
  return (
    <>
      {canChange && (
        <Card
          title="Settings"
          class="half"
          tools={
            <Action
              label="Delete"
              class="danger"
              call={remove(instancePath(name))}
              confirm={`${name} stops and moves to the trash, from where it can be restored for a while.`}
              onDone={() => go(href("/"))}
            />
          }
        >
          <Form
            shape="InstanceChange"
            submit="Save"
            main={["speed", "notes"]}
            initial={{ speed: toText(speed), notes }}
            refine={() => ({ guards: { default: guards } })}
            call={(json) => change(name, { notes: "", ...json })}
          />
        </Card>
      )}
      <Card
        title="Description"
        class={canChange ? "half" : undefined}
        tools={
          instance.body !== "remote" && (
            <LinkAction
              label="Run a job on it"
              to={href("/jobs/new", { kind: "stability", instance: name })}
            />
          )
        }
      >
        <Facts
          items={{
            Seed: instance.seed,
            Branch: instance.branch,
            Created: clockTime(instance.created),
          }}
        />
        <Code label="Network and body" text={JSON.stringify(description.description, null, 2)} />
      </Card>
    </>
  );
}
