import { useState } from "preact/hooks";
import { remove } from "../../api/client";
import { useResource } from "../../api/resource";
import type { FitnessCurve, Job, SurvivalCurve } from "../../api/types";
import { toText } from "../../forms/schema";
import { brief, clockTime, duration, heading } from "../../lib/format";
import { go, href } from "../../lib/router";
import type { Figure } from "../../plots/options";
import { PlotCard } from "../../plots/plot";
import { Action, Download, LinkAction } from "../../ui/actions";
import { Alert, Badge, Card, Facts, PageHead, Pending } from "../../ui/card";
import { Code } from "../../ui/code";
import { StartAction } from "../create";
import { CancelAction, dueOf, isOpen, Progress, subjectOf } from "./list";

function fitnessOf({ result, status }: Job): Figure | undefined {
  const curve = (result?.curve as FitnessCurve | undefined) ?? status?.curve;
  return (
    curve && {
      x: "generation",
      y: "fitness",
      xs: curve.generation,
      lines: [
        { label: "mean", values: curve.mean },
        { label: "best", values: curve.best },
      ],
    }
  );
}

/** From step 1, since the axis is logarithmic, to the cap or the oldest life so far. */
function survivalOf({ result, status, settings }: Job): Figure | undefined {
  const curve = (result?.survival as SurvivalCurve | undefined) ?? status?.survival;
  const end = Math.max(1, status?.oldest_steps ?? Number(settings.steps));
  return (
    curve && {
      x: "age (steps)",
      y: "share alive",
      xs: [...curve.steps.map((step) => Math.max(1, step)), end],
      lines: [{ label: "share alive", values: [...curve.survival, curve.survival.at(-1) ?? 1] }],
      style: "stairs",
      logX: true,
    }
  );
}

/** The report is a page of its own, in which no script may run. */
function Report({ id }: { id: string }) {
  const path = `/v1/jobs/${id}/report`;
  const [height, setHeight] = useState<number>();
  return (
    <Card
      title="Report"
      tools={
        <>
          <Download label="HTML" class="quiet" path={path} saveAs={`job-${id}.html`} />
          <Download
            label="CSV"
            class="quiet"
            path={`${path}?format=csv`}
            saveAs={`job-${id}.csv`}
          />
        </>
      }
    >
      <iframe
        class="report"
        title="Report"
        src={path}
        sandbox="allow-same-origin"
        style={{ height }}
        onLoad={(event) =>
          setHeight(event.currentTarget.contentDocument?.documentElement.scrollHeight)
        }
      />
    </Card>
  );
}

function Buttons({ job }: { job: Job }) {
  const genome = job.kind === "evolve" ? (job.result?.genome as string | undefined) : undefined;
  const again = Object.entries(job.settings).map(([key, value]) => {
    const plain =
      Array.isArray(value) && !["arms", "stages", "scenarios", "perturbations"].includes(key);
    return [key, plain ? value.join() : toText(value)] as const;
  });
  return (
    <>
      <CancelAction job={job} />
      {!isOpen(job) && (
        <Action
          label="Delete"
          class="quiet"
          call={remove(`/v1/jobs/${job.id}`)}
          confirm={`Job ${job.id} goes for good, with its result.`}
          onDone={() => go(href("/jobs"))}
        />
      )}
      <LinkAction label="Run again" to={href("/jobs/new", Object.fromEntries(again))} />
      {genome && (
        <LinkAction label="Test stability" to={href("/jobs/new", { kind: "stability", genome })} />
      )}
      {genome && <StartAction label="Start an instance" class="primary" from={{ genome }} />}
    </>
  );
}

export function JobPage({ id }: { id: string }) {
  const [ended, setEnded] = useState(false);
  const loaded = useResource<Job>(`/v1/jobs/${id}`, ended ? 0 : 700);
  const job = loaded.data;
  if (!job) return <Pending of={loaded} />;
  if (!ended && !isOpen(job)) setEnded(true);

  const figures = Object.entries(job.result ?? job.status ?? {})
    .filter(([key, value]) => typeof value !== "object" && !/hash|platform|version/.test(key))
    .map(([key, value]) => [heading(key), brief(value)] as const);
  return (
    <>
      <PageHead title={`Job ${id}: ${job.kind}`} badge={<Badge state={job.state} />}>
        <Buttons job={job} />
      </PageHead>
      {job.error && <Alert>{job.error}</Alert>}
      {job.passed === false && <Alert>The result missed what was expected of it.</Alert>}
      {job.notes && <p class="notes">{job.notes}</p>}
      <Facts
        items={{
          Of: subjectOf(job),
          Progress: job.state === "running" ? <Progress job={job} /> : null,
          Schedule: job.schedule && dueOf(job.schedule),
          Runs: job.schedule?.runs,
          "Scheduled by": job.parent && <a href={href(`/jobs/${job.parent}`)}>job {job.parent}</a>,
          Submitted: clockTime(job.submitted),
          "Run for": duration(job.elapsed_s),
          ...Object.fromEntries(figures),
        }}
      />
      {job.kind === "evolve" && (
        <PlotCard title="Fitness" hint="of each generation" figure={fitnessOf(job)} height={280} />
      )}
      {job.kind === "stability" && (
        <PlotCard
          title="Survival"
          hint="Kaplan-Meier"
          figure={survivalOf(job)}
          height={280}
          empty="The curve is drawn once the job runs."
        />
      )}
      {job.state === "done" ? (
        <Report id={id} />
      ) : (
        <Card title="Settings">
          <Code label="Settings" text={JSON.stringify(job.settings, null, 2)} />
        </Card>
      )}
    </>
  );
}
