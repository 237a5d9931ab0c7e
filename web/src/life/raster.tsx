// Spikes by population, and for neurons that do not spike their activity as a heat map.
import type { Population } from "../api/types";
import type { Columns } from "../lib/csv";
import { duration } from "../lib/format";
import { colour, seriesColour } from "../lib/theme";
import { Canvas, fillBox, write, type Pen } from "../plots/canvas";
import { Card } from "../ui/card";
import { holds, layOut, marginFor, nameRows, placeOf, type Band } from "./bands";
import type { Playhead, Sample } from "./tape";

export const RASTER_S = 2;
const AXIS_PX = 20;

interface Props {
  populations: Population[];
  tickS: number;
  playhead: () => Playhead;
  hint?: string;
}

function windowOf({ tick, ahead }: Playhead, tickS: number): [number, number] {
  const ticks = RASTER_S / tickS;
  return ahead ? [tick, tick + ticks] : [tick - ticks, tick];
}

const within = (samples: Sample[], from: number, to: number) =>
  samples.filter(({ tick }) => tick >= from && tick <= to);

/** Each population is shaded against its own greatest magnitude, or 1 if that is more. */
function drawActivity(pen: Pen, band: Band, samples: Sample[], x: (tick: number) => number) {
  const columns = samples.map(({ values }) => values.slice(band.first, band.first + band.size));
  const most = columns.reduce((so, column) => Math.max(so, ...column.map(Math.abs)), 1);
  const [positive, negative] = [colour("positive"), colour("negative")];
  const height = band.length / band.size;
  columns.forEach((column, i) => {
    const left = Math.round(x(samples[i]?.tick ?? 0));
    const right = Math.round(x(samples[i + 1]?.tick ?? samples[i]?.tick ?? 0));
    column.forEach((value, row) => {
      pen.globalAlpha = Math.abs(value) / most;
      fillBox(
        pen,
        value < 0 ? negative : positive,
        left,
        band.start + row * height,
        right - left,
        height,
      );
    });
  });
  pen.globalAlpha = 1;
}

function draw({ populations, tickS, playhead }: Props, pen: Pen, width: number, height: number) {
  const head = playhead();
  const [from, to] = windowOf(head, tickS);
  const left = marginFor(populations);
  const bottom = height - AXIS_PX;
  const x = (tick: number) => left + (Math.max(0, tick - from) / (to - from)) * (width - left);
  const bands = layOut(populations, 0, bottom);
  const muted = colour("muted");

  nameRows(pen, bands, left);
  for (const band of bands) {
    fillBox(pen, colour("well"), left, band.start, width - left, band.length);
    if (!band.spiking) drawActivity(pen, band, within(head.tape.activity, from, to), x);
  }
  let inked: Band | undefined;
  head.tape.forEachSpike(from, to, (tick, neuron) => {
    if (!inked || !holds(inked, neuron)) {
      const index = bands.findIndex((band) => holds(band, neuron));
      inked = bands[index];
      pen.fillStyle = seriesColour(index);
    }
    if (!inked?.spiking) return;
    const tall = Math.min(4, Math.max(1.5, inked.length / inked.size));
    pen.fillRect(x(tick), placeOf(inked, neuron), 1.5, tall);
  });
  for (const gap of head.tape.gaps.filter((gap) => gap.to > from && gap.from < to)) {
    fillBox(pen, `${muted}40`, x(gap.from), 0, x(gap.to) - x(gap.from), bottom);
    write(pen, "gap", x(gap.from) + 4, 8, colour("text"), "left");
  }

  const axis = height - AXIS_PX / 2 + 2;
  const age = `age ${duration(head.tick * tickS, 4)}`;
  write(pen, head.ahead ? age : `−${RASTER_S} s`, left, axis, muted, "left");
  write(pen, head.ahead ? `+${RASTER_S} s` : age, width, axis, muted, "right");
}

/** A spike has an activity of 1. */
function columnsOf({ populations, tickS, playhead }: Props): Columns {
  const head = playhead();
  const [from, to] = windowOf(head, tickS);
  const populationOf = (neuron: number) => populations.find((one) => holds(one, neuron));
  const rows: [tick: number, neuron: number, activity: number][] = [];
  head.tape.forEachSpike(from, to, (tick, neuron) => rows.push([tick, neuron, 1]));
  for (const { tick, values } of within(head.tape.activity, from, to))
    values.forEach((value, i) => populationOf(i)?.spiking || rows.push([tick, i, value]));
  rows.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return {
    "age (s)": rows.map(([tick]) => Number((tick * tickS).toFixed(6))),
    population: rows.map(([, neuron]) => populationOf(neuron)?.name),
    neuron: rows.map(([, neuron]) => neuron),
    activity: rows.map(([, , activity]) => activity),
  };
}

export function Raster(props: Props) {
  const spiking = props.populations.some((population) => population.spiking);
  const inputs = () => {
    const { tape, tick } = props.playhead();
    return [tape, tick, tape.spikeCount];
  };
  return (
    <Card
      title={spiking ? "Spikes" : "Activity"}
      class="two-thirds"
      hint={props.hint}
      csv={() => columnsOf(props)}
      tools={props.populations.some((population) => !population.spiking) && <SignKey />}
    >
      <Canvas
        class="stage"
        label="Neurons by time"
        inputs={inputs}
        draw={(...on) => draw(props, ...on)}
      />
    </Card>
  );
}

export const SignKey = () => (
  <>
    <span class="key positive">positive</span>
    <span class="key negative">negative</span>
  </>
);
