// The connectivity matrix. Connections light up as they appear and retract.
import type { Columns } from "../lib/csv";
import { number } from "../lib/format";
import { colour } from "../lib/theme";
import { Canvas, fillBox, write, type Pen } from "../plots/canvas";
import { Card } from "../ui/card";
import { holds, layOut, marginFor, nameable, nameRows, placeOf } from "./bands";
import { SignKey } from "./raster";
import type { Connection, Wiring } from "./wiring";

const AXIS_PX = 34;

function draw(wiring: Wiring, pen: Pen, width: number, height: number) {
  const left = marginFor(wiring.targets) + 16;
  const bottom = height - AXIS_PX;
  const columns = layOut(wiring.sources, left, width - left);
  const rows = layOut(wiring.targets, 0, bottom);
  const muted = colour("muted");

  for (const row of rows)
    for (const { start, length } of columns)
      fillBox(pen, colour("well"), start, row.start, length, row.length);
  nameRows(pen, rows, left);
  for (const { name, start, length } of nameable(
    columns,
    ({ name }) => pen.measureText(name).width + 6,
  ))
    write(pen, name, start + length / 2, bottom + 11, muted, "center");

  function paint({ pre, post }: Connection, fill: string) {
    const column = columns.find((band) => holds(band, pre));
    const row = rows.find((band) => holds(band, post));
    if (!column || !row) return;
    const [across, down] = [column.length / column.size, row.length / row.size];
    fillBox(pen, fill, placeOf(column, pre), placeOf(row, post), across, down);
  }
  for (const connection of wiring.connections.values()) {
    pen.globalAlpha = 0.1 + 0.8 * Math.min(1, Math.abs(connection.weight) / wiring.strong);
    paint(connection, colour(connection.weight < 0 ? "negative" : "positive"));
  }
  pen.globalAlpha = 1;
  for (const connection of wiring.appeared) paint(connection, colour("appeared"));
  for (const connection of wiring.retracted) paint(connection, colour("retracted"));

  write(pen, "from neuron", (left + width) / 2, height - 6, muted, "center");
  pen.rotate(-Math.PI / 2);
  write(pen, "to neuron", -bottom / 2, 6, muted, "center");
}

function columnsOf(wiring?: Wiring): Columns {
  const all = [...(wiring?.connections.values() ?? [])];
  return {
    pre: all.map(({ pre }) => pre),
    post: all.map(({ post }) => post),
    weight: all.map(({ weight }) => weight),
  };
}

export function Matrix({ wiring, rewires }: { wiring?: Wiring; rewires: boolean }) {
  const changes = (
    <>
      <span class="key appeared">{number(wiring?.appeared.length)} appeared</span>
      <span class="key retracted">{number(wiring?.retracted.length)} retracted</span>
    </>
  );
  return (
    <Card
      title="Connectivity"
      class="two-thirds"
      hint={wiring && `${number(wiring.connections.size)} connections, shaded by weight`}
      tools={rewires ? changes : <SignKey />}
      csv={() => columnsOf(wiring)}
    >
      <div class="fill">
        <Canvas
          class="matrix"
          label="Weights from neuron to neuron"
          inputs={() => [wiring]}
          draw={(...on) => wiring && draw(wiring, ...on)}
        />
      </div>
    </Card>
  );
}
