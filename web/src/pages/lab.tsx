import { post } from "../api/client";
import { useList, useRate, useResource, type Loaded } from "../api/resource";
import type { Instance, Job, LabFigures } from "../api/types";
import { Form, uploadShape } from "../forms/form";
import { bytes, duration, number } from "../lib/format";
import { href, route, setQuery, withQuery } from "../lib/router";
import { useStore } from "../lib/store";
import { DialogAction, LinkAction } from "../ui/actions";
import { Alert, Badge, Card, PageHead } from "../ui/card";
import { Table, type Column } from "../ui/table";
import { openInstance } from "./create";
import { NameLink, NextEvent, Origin, Pace } from "./instance/summary";
import { isOpen, JobTable } from "./jobs/list";
import { Presets } from "./presets";
import { Sparkline } from "./sparkline";

const ROW_PX = 44;

function Tile(props: { title: string; value: string; note: string; share?: number }) {
  return (
    <div class="card tile">
      <span class="hint">{props.title}</span>
      <strong>{props.value}</strong>
      <span class="hint">{props.note}</span>
      {props.share !== undefined && <progress aria-label={props.title} value={props.share} />}
    </div>
  );
}

function Tiles({ lab }: { lab: LabFigures }) {
  const cores = useRate(lab.cpu_seconds_total, lab.uptime_seconds);
  const { running, ...resting } = lab.instances;
  const others = Object.entries(resting).filter(([, count]) => count > 0);
  return (
    <div class="tiles">
      <Tile
        title="Instances"
        value={`${number(running)} running`}
        note={
          others.map(([state, count]) => `${number(count)} ${state}`).join(", ") || "none paused"
        }
      />
      <Tile
        title="CPU"
        value={cores === undefined ? "–" : `${cores.toFixed(2)} cores`}
        note={`${lab.workers} workers, up ${duration(Math.floor(lab.uptime_seconds))}`}
        share={(cores ?? 0) / lab.workers}
      />
      <Tile
        title="Memory"
        value={bytes(lab.resident_bytes)}
        note={`lives: ${bytes(lab.memory_bytes)} of ${bytes(lab.memory_limit_bytes)}`}
        share={lab.memory_bytes / lab.memory_limit_bytes}
      />
      <Tile
        title="Disk"
        value={bytes(lab.disk_bytes)}
        note={`of ${bytes(lab.disk_quota_bytes)}`}
        share={lab.disk_bytes / lab.disk_quota_bytes || 0}
      />
    </div>
  );
}

const COLUMNS: Column<Instance>[] = [
  { title: "Name", cell: ({ name }) => <NameLink name={name} /> },
  { title: "State", cell: ({ state }) => <Badge state={state} /> },
  { title: "Age", cell: ({ age_s }) => duration(age_s) },
  { title: "Pace", class: "optional", cell: (one) => <Pace instance={one} /> },
  { title: "Reward", cell: (one) => <Sparkline instance={one} /> },
  { title: "Next event", class: "optional", cell: (one) => <NextEvent instance={one} /> },
  { title: "Origin", class: "optional", cell: (one) => <Origin instance={one} /> },
];

function Instances({ of }: { of: Loaded<Instance[]> }) {
  const filter = useStore(route).query.filter ?? "";
  const shown = of.data?.filter(({ name, state, body, notes }) =>
    [name, state, body, notes].join(" ").toLowerCase().includes(filter.toLowerCase()),
  );
  const column = (key: "name" | "state" | "age_s" | "speed" | "notes") =>
    shown?.map((instance) => instance[key]) ?? [];
  return (
    <Card
      title="Instances"
      hint={shown && number(shown.length)}
      tools={
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setQuery({ filter: event.currentTarget.value })}
        />
      }
      csv={() => ({
        name: column("name"),
        state: column("state"),
        "age (s)": column("age_s"),
        speed: column("speed"),
        notes: column("notes"),
      })}
    >
      <Table
        of={{ ...of, data: shown }}
        class="instances"
        columns={COLUMNS}
        id={(instance) => instance.id}
        rowHeight={ROW_PX}
        empty="No instance matches."
      />
    </Card>
  );
}

export function LabPage() {
  const lab = useResource<LabFigures>("/v1/lab", 1500).data;
  const instances = useList<Instance>("/v1/instances", 1500);
  const jobs = useResource<{ items: Job[] }>("/v1/jobs?limit=50", 1500).data?.items ?? [];
  const shownJobs = jobs.filter(isOpen);
  return (
    <>
      <PageHead title="Lab">
        <a class="button quiet" href={href("/trash")}>
          Trash
        </a>
        <DialogAction label="Import" title="Import an instance">
          <Form
            shape={uploadShape("An exported .life file.", {}, false)}
            submit="Import"
            call={({ file, name }) =>
              post(withQuery("/v1/instances/import", { name: name as string }), file)
            }
            onDone={openInstance}
          />
        </DialogAction>
        <LinkAction label="New instance" class="primary" to={href("/new")} />
      </PageHead>
      {lab?.disk_full ? <Alert>The disk or its quota is full, so every life waits.</Alert> : null}
      {lab && <Tiles lab={lab} />}
      {shownJobs.length > 0 && (
        <Card title="Jobs" tools={<a href={href("/jobs")}>All jobs</a>}>
          <JobTable of={{ data: shownJobs }} />
        </Card>
      )}
      {instances.data?.length === 0 ? (
        <Presets title="Nothing lives here yet. Start with a preset." />
      ) : (
        <Instances of={instances} />
      )}
    </>
  );
}
