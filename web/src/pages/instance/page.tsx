// An instance: its heading and controls, above one of its tabs.
import type { ComponentType } from "preact";
import { get, instancePath } from "../../api/client";
import { usePolled, useResource } from "../../api/resource";
import type { Description, Instance } from "../../api/types";
import { bytes, duration, number } from "../../lib/format";
import { instanceHref, route } from "../../lib/router";
import { useJournal, useMarks } from "../../life/journal";
import { Alert, Badge, Facts, PageHead, Pending } from "../../ui/card";
import { Checkpoints } from "./checkpoints";
import { Controls } from "./controls";
import { Journal } from "./journal";
import { HistoryTab, Live } from "./live";
import { Perturb } from "./perturb";
import { ReplayTab } from "./replay";
import { Robot } from "./robot";
import { Settings } from "./settings";
import { NextEvent, Origin, Pace } from "./summary";
import type { TabProps } from "./tab";

const TABS: [path: string, title: string, view: ComponentType<TabProps>][] = [
  ["", "Live", Live],
  ["robot", "Robot", Robot],
  ["history", "History", HistoryTab],
  ["perturb", "Perturb", Perturb],
  ["replay", "Replay", ReplayTab],
  ["checkpoints", "Checkpoints", Checkpoints],
  ["journal", "Journal", Journal],
  ["settings", "Settings", Settings],
];

function Tabs({ instance, tab }: { instance: Instance; tab: string }) {
  const { name, id, branch } = instance;
  const path = instancePath(name, "description");
  const description = usePolled(`${id}/${branch}`, (signal) => get<Description>(path, signal));
  const journal = useJournal(instance);
  const marks = useMarks(journal.data);
  const tabs = TABS.filter(([path]) => path !== "robot" || instance.body === "remote");
  const View = tabs.find(([path]) => path === tab)?.[2] ?? Live;
  const { from, to, last, with: overlaid } = route.value.query;
  return (
    <>
      <nav class="tabs" aria-label="Instance">
        {tabs.map(([path, title, view]) => (
          <a
            href={instanceHref(name, path, { from, to, last, with: overlaid })}
            aria-current={view === View ? "page" : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      {description.data ? (
        <div class="grid">
          <View {...{ instance, journal, marks }} description={description.data} />
        </div>
      ) : (
        <Pending of={description} />
      )}
    </>
  );
}

export function InstancePage({ name, tab = "" }: { name: string; tab?: string }) {
  const loaded = useResource<Instance>(instancePath(name), 500);
  const instance = loaded.data;
  if (!instance)
    return (
      <>
        <PageHead title={name} />
        <Pending of={loaded} />
      </>
    );

  const { functional, potential } = instance.synapses;
  return (
    <>
      <PageHead title={name} badge={<Badge state={instance.state} />}>
        <Controls instance={instance} />
      </PageHead>
      {instance.reason && <Alert>{instance.reason}</Alert>}
      {instance.notes && <p class="notes">{instance.notes}</p>}
      <Facts
        items={{
          Age: duration(instance.age_s, 3),
          Pace: <Pace instance={instance} />,
          "Next event": <NextEvent instance={instance} />,
          Neurons: number(instance.neurons),
          Synapses: `${number(functional)} of ${number(potential)}`,
          Episodes: number(instance.episodes),
          Memory: bytes(instance.memory_bytes),
          Origin: <Origin instance={instance} />,
        }}
      />
      <Tabs key={instance.id} instance={instance} tab={tab} />
    </>
  );
}
