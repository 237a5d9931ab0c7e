import { instancePath, post, type Call } from "../../api/client";
import { useCanChange } from "../../api/session";
import type { Instance, Json } from "../../api/types";
import { Form } from "../../forms/form";
import { number } from "../../lib/format";
import { go, instanceHref } from "../../lib/router";
import { Action, attempt, DialogAction, Download } from "../../ui/actions";
import type { OfInstance } from "./tab";

const SPEEDS = [0.1, 1, 10, 100, 1000];

export const change = (name: string, body: Json): Call => ({
  method: "PATCH",
  path: instancePath(name),
  body,
});

/** Makes the call that posts a form to a route of an instance. */
export const postTo = (name: string, part: string) => (body: unknown) =>
  post(instancePath(name, part), body);

function PacePicker({ instance: { name, speed } }: OfInstance) {
  const speeds = [...new Set([...SPEEDS, ...(speed === "max" ? [] : [speed])])];
  const pick = (text: string) =>
    void attempt("Set the pace", change(name, { speed: text === "max" ? text : Number(text) }));
  return (
    <select key={speed} aria-label="Pace" onChange={(event) => pick(event.currentTarget.value)}>
      {speeds
        .sort((a, b) => a - b)
        .map((one) => (
          <option value={one} selected={one === speed}>
            {one === 1 ? "Real time" : `${number(one)}×`}
          </option>
        ))}
      <option value="max" selected={speed === "max"}>
        Flat out
      </option>
    </select>
  );
}

export function ForkAction({
  name,
  at,
  label = "Fork",
}: {
  name: string;
  at?: string;
  label?: string;
}) {
  return (
    <DialogAction label={label} title={`Fork ${name}`}>
      <Form<Instance>
        shape="Fork"
        submit="Fork"
        main={["name", "at", "seed", "paused"]}
        initial={{ at }}
        call={postTo(name, "fork")}
        onDone={(twin) => go(instanceHref(twin.name, "", { with: name }))}
      />
    </DialogAction>
  );
}

export function Controls({ instance }: OfInstance) {
  const { name, state } = instance;
  const simulated = instance.body !== "remote";
  const canChange = useCanChange();
  const resting = state === "paused" || state === "faulted";
  return (
    <>
      <Action
        label={resting ? "Resume" : "Pause"}
        class="primary steady"
        call={post(instancePath(name, resting ? "resume" : "pause"))}
      />
      {simulated && canChange && <PacePicker instance={instance} />}
      {simulated && (
        <DialogAction label="Advance" title={`Advance ${name}`}>
          <Form shape="Advance" submit="Advance" call={postTo(name, "advance")} />
        </DialogAction>
      )}
      <DialogAction label="Checkpoint" title={`Checkpoint ${name}`}>
        <Form shape="NewCheckpoint" submit="Checkpoint" call={postTo(name, "checkpoints")} />
      </DialogAction>
      <ForkAction name={name} />
      <Download label="Export" path={instancePath(name, "export")} saveAs={`${name}.life`} />
    </>
  );
}
