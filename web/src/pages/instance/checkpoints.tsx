import { instancePath, remove } from "../../api/client";
import { useList } from "../../api/resource";
import type { Checkpoint } from "../../api/types";
import { Form } from "../../forms/form";
import { bytes, clockTime, duration } from "../../lib/format";
import { Action, DialogAction } from "../../ui/actions";
import { Card } from "../../ui/card";
import { Table } from "../../ui/table";
import { postTo } from "./controls";
import type { TabProps } from "./tab";

export function Checkpoints({ instance: { name } }: TabProps) {
  const list = useList<Checkpoint>(instancePath(name, "checkpoints"), 5000);
  const restore = postTo(name, "restore");
  const buttons = (checkpoint: Checkpoint) => (
    <>
      {checkpoint.name && (
        <Action
          label="Delete"
          class="quiet"
          call={remove(instancePath(name, `checkpoints/${checkpoint.name}`))}
          confirm={`The checkpoint ${checkpoint.name} goes for good.`}
        />
      )}
      <Action
        label="Restore"
        call={restore({ checkpoint: checkpoint.name ?? checkpoint.id })}
        confirm={`${name} goes back to the age of ${duration(checkpoint.age_s, 4)}, on a new branch.`}
      />
    </>
  );
  return (
    <Card
      title="Checkpoints"
      tools={
        <DialogAction label="Restore to an age">
          <Form shape="Restore" submit="Restore" main={["at"]} call={restore} />
        </DialogAction>
      }
    >
      <Table
        of={{ ...list, data: list.data?.toReversed() }}
        id={(checkpoint) => checkpoint.id}
        empty="There are no checkpoints."
        columns={[
          { title: "Name", cell: (one) => one.name ?? <span class="hint">{one.cause}</span> },
          { title: "Age", cell: (one) => duration(one.age_s, 4) },
          { title: "Branch", class: "optional", cell: (one) => one.branch },
          { title: "Size", class: "optional", cell: (one) => bytes(one.bytes) },
          { title: "Taken", class: "optional", cell: (one) => clockTime(one.created) },
          { title: "", cell: buttons },
        ]}
      />
    </Card>
  );
}
