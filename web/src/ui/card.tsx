import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Loaded } from "../api/resource";
import { downloadCsv, type Columns } from "../lib/csv";

interface CardProps {
  title: string;
  hint?: ComponentChildren;
  tools?: ComponentChildren;
  /** Gives the data that is on show. */
  csv?: () => Columns;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, hint, tools, csv, children, ...rest }: CardProps) {
  return (
    <section class={`card ${rest.class ?? ""}`} aria-label={title}>
      <header>
        <div class="titles">
          <h2>{title}</h2>
          {hint && (
            <span class="hint" title={typeof hint === "string" ? hint : undefined}>
              {hint}
            </span>
          )}
        </div>
        <div class="tools">
          {tools}
          {csv && (
            <button
              class="quiet"
              title="Download this data"
              onClick={() => downloadCsv(title, csv())}
            >
              CSV
            </button>
          )}
        </div>
      </header>
      {children}
    </section>
  );
}

interface PageHeadProps {
  title: string;
  badge?: ComponentChildren;
  children?: ComponentChildren;
}

export function PageHead({ title, badge, children }: PageHeadProps) {
  useEffect(() => {
    document.title = `${title} · Perennial`;
  }, [title]);
  return (
    <header class="page-head">
      <div class="row">
        <h1>{title}</h1>
        {badge}
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }) => (
  <p class="empty">{children}</p>
);

export const Alert = ({ children }: { children: ComponentChildren }) => (
  <p class="alert" role="alert">
    {children}
  </p>
);

/** Stands in for what has not come. */
export const Pending = ({ of }: { of: Loaded<unknown> }) =>
  of.problem ? <Alert>{of.problem.message}</Alert> : <Empty>Loading…</Empty>;

export const Badge = ({ state }: { state: string }) => (
  <span class={`badge ${state}`}>{state}</span>
);

export function Facts({ items }: { items: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(items).map(
        ([name, value]) =>
          value != null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
