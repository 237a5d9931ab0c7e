import { post } from "../../api/client";
import { useResource, type Loaded } from "../../api/resource";
import type { Job } from "../../api/types";
import { brief, clockTime, duration, number } from "../../lib/format";
import { href, route, withQuery } from "../../lib/router";
import { useStore } from "../../lib/store";
import { Action, LinkAction } from "../../ui/actions";
import { Badge, Card, PageHead } from "../../ui/card";
import { Table } from "../../ui/table";

export const isOpen = ({ state }: Job) => ["scheduled", "queued", "running"].includes(state);

export const CancelAction = ({ job }: { job: Job }) =>
  isOpen(job) ? (
    <Action
      label="Cancel job"
      call={post(`/v1/jobs/${job.id}/cancel`)}
      confirm={`Job ${job.id} ends, and cannot be taken up again.`}
    />
  ) : null;

export function subjectOf({ settings }: Job): string {
  const { instance, preset, from_genome, genome, arms } = settings;
  if (Array.isArray(arms)) return `${arms.length} ${arms.length === 1 ? "arm" : "arms"}`;
  return brief(instance ?? preset ?? from_genome ?? genome);
}

export function dueOf(schedule: Job["schedule"]): string {
  const { next_at, every, every_age } = schedule ?? {};
  const parts = [
    next_at && clockTime(next_at),
    every && `every ${every}`,
    every_age && `every ${every_age} of age`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** How far it has come, when it is due, or what came of it. */
export function Progress({ job }: { job: Job }) {
  const { state, progress, eta_s, result, schedule } = job;
  if (state === "running")
    return (
      <div class="progress">
        <progress aria-label="Progress" value={progress} />
        {Math.floor(100 * progress)}%{eta_s !== null && `, ${duration(Math.ceil(eta_s))} left`}
      </div>
    );
  if (state === "scheduled") return <>{dueOf(schedule)}</>;
  if (typeof result?.fitness === "number") return <>fitness {number(result.fitness)}</>;
  if (typeof result?.survived_share === "number")
    return <>{number(100 * result.survived_share)}% survived</>;
  return <>{job.error ?? (state === "done" ? `took ${duration(job.elapsed_s)}` : "–")}</>;
}

export const JobTable = ({ of }: { of: Loaded<Job[]> }) => (
  <Table
    of={of}
    id={(job) => job.id}
    empty="No job has been submitted."
    columns={[
      {
        title: "Job",
        cell: ({ id, kind }) => (
          <a class="name" href={href(`/jobs/${id}`)}>
            {id} {kind}
          </a>
        ),
      },
      { title: "State", cell: ({ state }) => <Badge state={state} /> },
      { title: "Of", class: "optional", cell: subjectOf },
      { title: "Progress", class: "prose", cell: (job) => <Progress job={job} /> },
      { title: "Notes", class: "prose optional", cell: ({ notes }) => notes.slice(0, 120) },
      { title: "Submitted", class: "optional", cell: ({ submitted }) => clockTime(submitted) },
    ]}
  />
);

export function JobsPage() {
  const { next } = useStore(route).query;
  const path = withQuery("/v1/jobs", { limit: 100, next });
  const page = useResource<{ items: Job[]; next: string | null }>(path, 1000);
  return (
    <>
      <PageHead title="Jobs">
        <LinkAction label="New job" class="primary" to={href("/jobs/new")} />
      </PageHead>
      <Card
        title={next ? "Earlier jobs" : "Newest first"}
        tools={page.data?.next && <a href={href("/jobs", { next: page.data.next })}>Earlier</a>}
      >
        <JobTable of={{ ...page, data: page.data?.items }} />
      </Card>
    </>
  );
}
