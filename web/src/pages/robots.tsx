import { useList } from "../api/resource";
import type { Instance } from "../api/types";
import { Form } from "../forms/form";
import { useSchema, type Schema } from "../forms/schema";
import { instanceHref } from "../lib/router";
import { DialogAction } from "../ui/actions";
import { Card, Empty, PageHead, Pending } from "../ui/card";
import { create, openInstance, useSources } from "./create";
import { ArmSwitch, LinkBadge, LinkFacts, useLink } from "./instance/link";

/** The fields of a remote body, after those of the instance that matter most. */
function NewRobot() {
  const instance = useSchema("NewInstance")?.properties ?? {};
  const remote = useSchema("Body")?.oneOf?.find(({ title }) => title === "remote");
  const { name = {}, genome = {} } = instance;
  const shape: Schema = { properties: { name, genome, ...remote?.properties } };
  return (
    <Form
      shape={shape}
      submit="Create"
      main={["name", "genome", "like", "mode"]}
      folded={{ "Channels of its own": ["period", "observations", "actions"] }}
      choices={useSources().choices}
      refine={() => ({ genome: { description: "A stored genome; by default a new network." } })}
      call={({ name, genome, ...body }) => create({ name, genome, body })}
      onDone={openInstance}
    />
  );
}

function RobotCard({ name }: { name: string }) {
  const loaded = useLink(name);
  const link = loaded.data;
  return (
    <Card
      title={name}
      hint={link && <LinkBadge link={link} />}
      tools={
        <>
          {link && <ArmSwitch name={name} link={link} />}
          <a class="button" href={instanceHref(name, "robot")}>
            Open
          </a>
        </>
      }
    >
      {link ? <LinkFacts link={link} /> : <Pending of={loaded} />}
    </Card>
  );
}

export function RobotsPage() {
  const loaded = useList<Instance>("/v1/instances");
  const robots = loaded.data?.filter(({ body }) => body === "remote");
  return (
    <>
      <PageHead title="Robots">
        <DialogAction label="New robot" class="primary">
          <NewRobot />
        </DialogAction>
      </PageHead>
      {robots?.map(({ id, name }) => <RobotCard key={id} name={name} />) ?? <Pending of={loaded} />}
      {robots?.length === 0 && (
        <div class="card">
          <Empty>
            A robot or a simulator of your own can be a body, over a WebSocket. None is yet.
          </Empty>
        </div>
      )}
    </>
  );
}
