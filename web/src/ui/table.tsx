import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Loaded } from "../api/resource";
import { Empty, Pending } from "./card";

export interface Column<T> {
  /** Empty for a column of buttons. */
  title: string;
  cell: (item: T) => ComponentChildren;
  /** `optional` hides it on a phone; `prose` lets it wrap. */
  class?: string;
}

interface Props<T> {
  of: Loaded<T[]>;
  columns: Column<T>[];
  id: (item: T) => string | number;
  empty: string;
  /** For a long list: every row is this many pixels high, and only those in view exist. */
  rowHeight?: number;
  class?: string;
}

/** Rows come and go this many at a time, and at least as many lie beyond each edge. */
const SPARE_ROWS = 6;

function useRowsInView(rowHeight: number | undefined, count: number) {
  const body = useRef<HTMLTableSectionElement>(null);
  const [first, setFirst] = useState(0);
  useLayoutEffect(() => {
    if (!rowHeight) return;
    const measure = () => {
      const above = -(body.current?.getBoundingClientRect().top ?? 0) / rowHeight;
      setFirst(Math.max(0, SPARE_ROWS * (Math.floor(above / SPARE_ROWS) - 1)));
    };
    measure();
    addEventListener("scroll", measure, { passive: true });
    return () => removeEventListener("scroll", measure);
  }, [rowHeight, count]);
  const shown = rowHeight ? Math.ceil(screen.height / rowHeight) + 3 * SPARE_ROWS : count;
  const from = Math.max(0, Math.min(first, count - shown));
  return { body, from, to: Math.min(count, from + shown) };
}

const classOf = <T,>(column: Column<T>) => (column.title ? column.class : "buttons");

/** Scrolling renders the table again, but no row that stays in view. */
function Row<T>(props: { item: T; columns: Column<T>[]; index: number; height?: number }) {
  const { item, columns, index, height } = props;
  return useMemo(
    () => (
      <tr aria-rowindex={index + 2} style={{ height }}>
        {columns.map((column) => (
          <td class={classOf(column)}>{column.cell(item)}</td>
        ))}
      </tr>
    ),
    [item, columns, index, height],
  );
}

export function Table<T>({ of, columns, id, empty, rowHeight, ...rest }: Props<T>) {
  const items = of.data ?? [];
  const { body, from, to } = useRowsInView(rowHeight, items.length);
  if (!of.data) return <Pending of={of} />;
  if (items.length === 0) return <Empty>{empty}</Empty>;

  const spacer = (rows: number) =>
    rows > 0 && <tr aria-hidden="true" style={{ height: rows * (rowHeight ?? 0) }} />;
  return (
    <div class="scroller">
      <table class={rest.class} aria-rowcount={items.length + 1}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th class={classOf(column)}>{column.title}</th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {spacer(from)}
          {items.slice(from, to).map((item, i) => (
            <Row key={id(item)} {...{ item, columns }} index={from + i} height={rowHeight} />
          ))}
          {spacer(items.length - to)}
        </tbody>
      </table>
    </div>
  );
}
