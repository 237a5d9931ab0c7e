import { post, remove } from "../api/client";
import { useList } from "../api/resource";
import type { TrashEntry } from "../api/types";
import { Form } from "../forms/form";
import { clockTime } from "../lib/format";
import { Action, DialogAction } from "../ui/actions";
import { Card, PageHead } from "../ui/card";
import { Table } from "../ui/table";
import { openInstance } from "./create";

const buttons = ({ id, name }: TrashEntry) => (
  <>
    <Action
      label="Delete for good"
      class="quiet"
      call={remove(`/v1/trash/${id}`)}
      confirm={`${name} goes with its whole past. This cannot be undone.`}
    />
    <DialogAction label="Restore" title={`Restore ${name}`}>
      <Form
        shape="Undelete"
        submit="Restore"
        call={(json) => post(`/v1/trash/${id}/restore`, json)}
        onDone={openInstance}
      />
    </DialogAction>
  </>
);

export const TrashPage = () => (
  <>
    <PageHead title="Trash" />
    <Card title="Deleted instances">
      <Table
        of={useList<TrashEntry>("/v1/trash")}
        id={({ id }) => id}
        empty="The trash is empty."
        columns={[
          { title: "Name", cell: ({ name }) => name },
          { title: "Deleted", class: "optional", cell: ({ deleted }) => clockTime(deleted) },
          { title: "Kept until", class: "prose", cell: ({ expires }) => clockTime(expires) },
          { title: "", cell: buttons },
        ]}
      />
    </Card>
  </>
);
