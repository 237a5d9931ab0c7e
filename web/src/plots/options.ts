// From what a plot shows to the options of uPlot.
import uPlot from "uplot";
import type { Numbers } from "../api/types";
import { duration, number } from "../lib/format";
import { CANVAS_FONT, colour, seriesColour } from "../lib/theme";
import { fillBox } from "./canvas";

export interface Mark {
  x: number;
  /** Makes it a band. */
  until?: number;
  label: string;
  /** A colour of the style sheet. */
  tone: string;
}

export interface Figure {
  /** Both with their units. An x of AGE is spelled as a duration. */
  x: string;
  y: string;
  xs: number[];
  lines: { label: string; values: Numbers }[];
  style?: "bars" | "stairs";
  logX?: boolean;
  xRange?: [number, number];
  marks?: Mark[];
  onZoom?: (from: number, to: number) => void;
  onPick?: (x: number) => void;
}

export const AGE = "age (s)";

/** Widths of age that people count in, from a second to a year. */
export const ROUND_SECONDS = [1, 2, 5, 10, 30]
  .concat([1, 2, 5, 10, 30].map((minutes) => 60 * minutes))
  .concat([1, 2, 3, 6, 12].map((hours) => 3600 * hours))
  .concat([1, 2, 5, 10, 30, 90, 360, 1800, 3600].map((days) => 86400 * days));

const MIN_DRAG_PX = 6;

/** More marks than this would hide the lines, so they shrink to ticks along the top. */
const MOST_FULL_MARKS = 12;

function drawMarks(plot: uPlot, marks: Mark[]) {
  const { ctx: pen, bbox: box } = plot;
  const scale = devicePixelRatio;
  const place = (x: number) => plot.valToPos(x, "x", true);
  let [drawnTo, writtenTo] = [-Infinity, -Infinity];
  pen.save();
  pen.beginPath();
  pen.rect(box.left, 0, box.width, box.top + box.height);
  pen.clip();
  pen.font = CANVAS_FONT.replace("11", String(11 * scale));
  pen.textAlign = "left";
  pen.textBaseline = "bottom";
  const [from, to] = [plot.scales.x?.min ?? 0, plot.scales.x?.max ?? 0];
  const inView = marks.filter(({ x, until = x }) => until >= from && x <= to);
  const height = inView.length > MOST_FULL_MARKS ? 6 * scale : box.height;
  let written = "";
  for (const { x, until = x, label, tone } of inView) {
    const [left, right] = [place(x), place(until)];
    if (Math.abs(right - drawnTo) < 3) continue;
    drawnTo = right;
    fillBox(pen, `${colour(tone)}1f`, left, box.top, right - left, height);
    fillBox(pen, colour(tone), left - scale / 2, box.top, scale, height);
    const width = pen.measureText(label).width;
    const start = Math.min(Math.max(left, box.left), box.left + box.width - width);
    if (start < writtenTo || label === written) continue;
    pen.fillText(label, start, box.top - 2 * scale);
    [written, writtenTo] = [label, start + width + 8 * scale];
  }
  pen.restore();
}

function axis(label: string): uPlot.Axis {
  return {
    label,
    labelSize: 16,
    labelFont: CANVAS_FONT,
    font: CANVAS_FONT,
    stroke: colour("muted"),
    grid: { stroke: colour("grid"), width: 1 },
    ticks: { show: false },
    values: (_, splits: (number | null)[]) => splits.map((at) => (at === null ? "" : number(at))),
  };
}

function ageAxis(): uPlot.Axis {
  return {
    ...axis("age"),
    incrs: [0.01, 0.05, 0.1, 0.2, 0.5, ...ROUND_SECONDS],
    space: (_, __, from, to) => (to > 20 * (to - from) ? 120 : 76),
    values: (_, splits) => splits.map((at) => (at > 60 && at % 1 ? "" : duration(at, 4))),
  };
}

/** Labels with as many digits as it takes to tell them apart. */
function valueAxis(label: string): uPlot.Axis {
  return {
    ...axis(label),
    space: 28,
    values: (_, splits) => {
      const short = splits.map(number);
      return new Set(short).size === short.length ? short : splits.map(String);
    },
    size: (_, values: string[] | null) =>
      Math.max(40, 12 + 7 * Math.max(...(values ?? []).map((value) => value.length))),
  };
}

function series(label: string, index: number, style: Figure["style"]): uPlot.Series {
  const tint = seriesColour(index);
  const plain: uPlot.Series = {
    label,
    stroke: tint,
    width: 1.5,
    spanGaps: true,
    points: { show: (plot) => !style && plot.data[0].length < 3, fill: tint },
    value: (_, value) => number(value),
  };
  if (style === "bars")
    return { ...plain, width: 0, fill: `${tint}c0`, paths: uPlot.paths.bars?.({ size: [0.9] }) };
  return style ? { ...plain, paths: uPlot.paths.stepped?.({ align: 1 }) } : plain;
}

/** `current` gives the figure as it is now; the options fit all with the same labels and style. */
export function optionsOf(current: () => Figure): Omit<uPlot.Options, "width" | "height"> {
  const { x, y, lines, style, logX, onZoom, marks } = current();
  const isAge = x === AGE;
  let dragged = false;

  function endDrag(plot: uPlot) {
    const { left, width } = plot.select;
    dragged = width > MIN_DRAG_PX;
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (dragged) current().onZoom?.(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
  }

  function listenForPicks(plot: uPlot) {
    plot.over.addEventListener("pointerdown", () => (dragged = false));
    plot.over.addEventListener("click", (event) => {
      if (!dragged) current().onPick?.(plot.posToVal(event.offsetX, "x"));
    });
  }

  return {
    padding: [marks ? 18 : 8, 16, 0, 0],
    cursor: { y: false, drag: { x: Boolean(onZoom), setScale: false, click: () => {} } },
    scales: {
      x: {
        time: false,
        distr: logX ? 3 : 1,
        range: (_, low, high) => current().xRange ?? [low, high > low ? high : low + 1],
      },
      y: style ? { range: (_, __, high) => [0, (high || 1) * 1.04] } : {},
    },
    axes: [{ ...(isAge ? ageAxis() : axis(x)), size: 24 }, valueAxis(y)],
    series: [
      { label: isAge ? "age" : x, value: (_, at) => (isAge ? duration(at, 4) : number(at)) },
      ...lines.map(({ label }, index) => series(label, index, style)),
    ],
    hooks: {
      init: [listenForPicks],
      setSelect: [endDrag],
      drawAxes: [(plot) => drawMarks(plot, current().marks ?? [])],
    },
  };
}
