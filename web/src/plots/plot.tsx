import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Columns } from "../lib/csv";
import { useLatest } from "../lib/hooks";
import { useStore } from "../lib/store";
import { theme } from "../lib/theme";
import { Card, Empty } from "../ui/card";
import { useChangeDetector } from "./canvas";
import { optionsOf, type Figure } from "./options";

const dataOf = ({ xs, lines }: Figure): uPlot.AlignedData => [xs, ...lines.map((l) => l.values)];

function Plot({ figure, height }: { figure: Figure; height: number }) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useLatest(figure);
  const hasChanged = useChangeDetector();
  const labels = figure.lines.map((line) => line.label);
  const layout = [useStore(theme), figure.x, figure.y, figure.style, ...labels].join();

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const size = () => ({ width: element.clientWidth, height });
    const options = { ...optionsOf(() => latest.current), ...size() };
    const made = new uPlot(options, dataOf(latest.current), element);
    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== made.width) made.setSize(size());
    });
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [layout, height, latest]);

  useLayoutEffect(() => {
    if (hasChanged(figure.xs, figure.marks, figure.xRange?.join()))
      plot.current?.setData(dataOf(figure));
  });

  return (
    <div
      ref={host}
      class={labels.length > 1 ? "plot" : "plot single"}
      role="img"
      aria-label={`${figure.y} by ${figure.x}`}
    />
  );
}

function columnsOf({ x, y, xs, lines }: Figure): Columns {
  const named = lines.map(
    ({ label, values }) => [label === y ? y : `${label}: ${y}`, values] as const,
  );
  return { [x]: xs, ...Object.fromEntries(named) };
}

interface Props {
  title: string;
  hint?: string;
  figure?: Figure;
  /** Shown while the figure has nothing in it. */
  empty?: ComponentChildren;
  height?: number;
  class?: string;
}

export function PlotCard({ figure, empty = "No data yet.", height = 190, ...card }: Props) {
  const hasData = figure?.lines.some(({ values }) => values.some((value) => value !== null));
  return (
    <Card {...card} csv={figure && hasData ? () => columnsOf(figure) : undefined}>
      {figure && hasData ? (
        <Plot figure={figure} height={height} />
      ) : (
        <div class="centre" style={{ height }}>
          <Empty>{empty}</Empty>
        </div>
      )}
    </Card>
  );
}
