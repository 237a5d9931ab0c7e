import { useState } from "preact/hooks";
import { post, remove } from "../api/client";
import { useList } from "../api/resource";
import type { Token } from "../api/types";
import { Form } from "../forms/form";
import { clockTime } from "../lib/format";
import { Action, DialogAction } from "../ui/actions";
import { Card, PageHead } from "../ui/card";
import { Code } from "../ui/code";
import { Table } from "../ui/table";

const LIST = "/v1/tokens";

export function TokensPage() {
  const [made, setMade] = useState<Token>();
  const revoke = ({ name }: Token) => (
    <Action
      label="Revoke"
      call={remove(`${LIST}/${name}`)}
      confirm={`Whoever uses ${name} is cut off at once.`}
    />
  );
  return (
    <>
      <PageHead title="Access">
        <DialogAction label="New token" class="primary">
          <Form
            shape="NewToken"
            submit="Make the token"
            call={(json) => post(LIST, json)}
            onDone={setMade}
          />
        </DialogAction>
      </PageHead>
      {made?.token && (
        <Card title={`The token ${made.name}`} hint="It is shown only this once.">
          <Code label="Token" text={made.token} />
          {made.role !== "robot" && (
            <Code label="Link that signs in" text={`${location.origin}/#token=${made.token}`} />
          )}
        </Card>
      )}
      <Card title="Tokens">
        <Table
          of={useList<Token>(LIST)}
          id={({ name }) => name}
          empty="There is only the admin token. Make a viewer token to show the lab to others."
          columns={[
            { title: "Name", class: "prose", cell: ({ name }) => name },
            {
              title: "Role",
              cell: ({ role, instance }) => (instance ? `${role} of ${instance}` : role),
            },
            { title: "Made", class: "optional", cell: ({ created }) => clockTime(created) },
            { title: "", cell: revoke },
          ]}
        />
      </Card>
    </>
  );
}
