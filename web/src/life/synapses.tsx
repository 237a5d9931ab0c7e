// The matrix and the histograms, which are read from the table of synapses.
import { useRef, useState } from "preact/hooks";
import { get, instancePath } from "../api/client";
import { usePolled } from "../api/resource";
import type { Description, Instance, Synapses } from "../api/types";
import { number } from "../lib/format";
import { histogram } from "../plots/histogram";
import { PlotCard } from "../plots/plot";
import { Card, Empty } from "../ui/card";
import { Matrix } from "./matrix";
import { isRewiring, momentOf } from "./watch";
import { wiringOf, type Wiring } from "./wiring";

/** Reading synapses holds the life up, so a larger table is read less often. */
const ROWS_PER_MS = 6;
const MOST_READ_UNBIDDEN = 500_000;

export function SynapseCards(props: { instance: Instance; description: Description }) {
  const { instance, description } = props;
  const { potential } = instance.synapses;
  const [asked, ask] = useState(false);
  const key = asked || potential <= MOST_READ_UNBIDDEN ? momentOf(instance) : null;
  const rewires = isRewiring(description);
  const before = useRef<Wiring>();
  const pause = (rows: number) =>
    instance.state === "running" ? 1000 * Math.ceil(rows / ROWS_PER_MS / 1000) : 0;
  const read = (functional: boolean, signal: AbortSignal) =>
    get<Synapses>(instancePath(instance.name, "synapses", { functional }), signal);

  const { data: functional } = usePolled(
    key,
    async (signal) => {
      const synapses = await read(true, signal);
      before.current = wiringOf(synapses, description.populations, before.current);
      return { wiring: before.current, weights: histogram(synapses.weight, "weight", "synapses") };
    },
    { everyMs: pause(rewires ? potential / 8 : potential) },
  );
  const { data: thetas } = usePolled(
    rewires ? key : null,
    async (signal) => histogram((await read(false, signal)).theta, "θ", "synapses"),
    { everyMs: pause(potential) },
  );

  if (key === null)
    return (
      <Card title="Connectivity" tools={<button onClick={() => ask(true)}>Read them</button>}>
        <Empty>This network has {number(potential)} synapses, which take a while to read.</Empty>
      </Card>
    );
  return (
    <>
      <Matrix wiring={functional?.wiring} rewires={rewires} />
      <div class="third stack">
        <PlotCard
          title="Weights"
          hint="of functional synapses"
          figure={functional?.weights}
          height={rewires ? 140 : 300}
        />
        {rewires && (
          <PlotCard title="Theta" hint="functional above 0" figure={thetas} height={140} />
        )}
      </div>
    </>
  );
}
