import { instanceHref } from "../../lib/router";
import { Body } from "../../life/body";
import { Curves } from "../../life/curves";
import { scoreOf } from "../../life/history";
import { Raster, RASTER_S } from "../../life/raster";
import { SynapseCards } from "../../life/synapses";
import { isRewiring, useWatch } from "../../life/watch";
import { Card } from "../../ui/card";
import { EventTable } from "./journal";
import type { TabProps } from "./tab";

const HINTS = {
  stream: "as it happens",
  glimpses: "in glimpses, slowed to real time",
  still: `the ${RASTER_S} s that come next`,
};

export function Live({ instance, description, journal, marks }: TabProps) {
  const { manner, playhead } = useWatch(instance, description);
  const rewires = isRewiring(description);
  const score = scoreOf(description)?.name ?? "rate_hz";
  const metrics = ["reward", score, rewires ? "functional_synapses" : "weight_norm"].flatMap(
    (name) => description.metrics.filter((metric) => metric.name === name),
  );
  return (
    <>
      <Body description={description} playhead={playhead} />
      <Raster
        populations={description.populations}
        tickS={instance.tick_s}
        playhead={playhead}
        hint={HINTS[manner]}
      />
      <Curves {...{ instance, metrics, marks }} class="third" />
      <SynapseCards instance={instance} description={description} />
      <Card
        title="Latest events"
        tools={<a href={instanceHref(instance.name, "journal")}>Journal</a>}
      >
        <EventTable name={instance.name} of={{ ...journal, data: journal.data?.slice(-5) }} />
      </Card>
    </>
  );
}

export function HistoryTab({ instance, description, marks }: TabProps) {
  const rank = ({ name, of_body }: { name: string; of_body: boolean }) =>
    name === "reward" ? 0 : of_body ? 1 : 2;
  const metrics = description.metrics.toSorted((a, b) => rank(a) - rank(b));
  return <Curves {...{ instance, metrics, marks }} class="half" />;
}
