import { useState } from "preact/hooks";
import type { Loaded } from "../../api/resource";
import type { JournalEvent } from "../../api/types";
import { brief, clockTime, duration, number, words } from "../../lib/format";
import { instanceHref } from "../../lib/router";
import { Card } from "../../ui/card";
import { Table } from "../../ui/table";
import type { TabProps } from "./tab";

const PAGE = 200;

/** Takes events oldest first, and shows them newest first. */
export function EventTable({ name, of }: { name: string; of: Loaded<JournalEvent[]> }) {
  return (
    <Table
      of={{ ...of, data: of.data?.toReversed() }}
      class="events"
      id={(event) => event.id}
      empty="There are no such events."
      columns={[
        {
          title: "Age",
          cell: ({ age_s }) => (
            <a href={instanceHref(name, "replay", { at: age_s })} title="Replay from here">
              {duration(age_s, 4)}
            </a>
          ),
        },
        { title: "Event", cell: (event) => words(event.kind) },
        { title: "Detail", class: "prose", cell: (event) => brief(event.detail) },
        { title: "Time", class: "optional", cell: (event) => clockTime(event.time) },
      ]}
    />
  );
}

export function Journal({ instance, journal }: TabProps) {
  const [kind, setKind] = useState("");
  const [shown, setShown] = useState(PAGE);
  const kinds = [...new Set(journal.data?.map((event) => event.kind))].sort();
  const events = journal.data?.filter((event) => !kind || event.kind === kind) ?? [];
  return (
    <Card
      title="Journal"
      hint={`${number(events.length)} events`}
      tools={
        <select aria-label="Kind" value={kind} onInput={(e) => setKind(e.currentTarget.value)}>
          <option value="">Every kind</option>
          {kinds.map((one) => (
            <option value={one}>{words(one)}</option>
          ))}
        </select>
      }
      csv={() => ({
        "age (s)": events.map((event) => event.age_s),
        time: events.map((event) => event.time),
        kind: events.map((event) => event.kind),
        detail: events.map((event) => JSON.stringify(event.detail)),
      })}
    >
      <EventTable
        name={instance.name}
        of={journal.data ? { data: events.slice(-shown) } : journal}
      />
      {events.length > shown && (
        <button onClick={() => setShown(shown + PAGE)}>Show earlier</button>
      )}
    </Card>
  );
}
