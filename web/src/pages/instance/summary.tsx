// Words about an instance, for its own page and for lists.
import { useRate } from "../../api/resource";
import { duration, number } from "../../lib/format";
import { instanceHref } from "../../lib/router";
import { isFlatOut } from "../../life/watch";
import type { OfInstance } from "./tab";

export const NameLink = ({ name, tab }: { name: string; tab?: string }) => (
  <a class="name" href={instanceHref(name, tab)}>
    {name}
  </a>
);

/** The pace that was asked for, and the measured one if that is not it. */
export function Pace({ instance }: OfInstance) {
  const { state, speed, age_s } = instance;
  const flatOut = isFlatOut(instance);
  const rate = useRate(age_s, performance.now() / 1000, `${state}/${speed}/${flatOut}`);
  const measured = state === "running" ? rate : undefined;
  if (instance.body === "remote") return <>the robot’s</>;
  if (flatOut) return <>{measured ? `max, ${number(measured)}×` : "max"}</>;
  const lags = measured !== undefined && Number(speed) >= 2 && measured < 0.6 * Number(speed);
  return <>{`${lags ? `${number(measured)}× of ` : ""}${number(Number(speed))}×`}</>;
}

export function NextEvent({ instance }: OfInstance) {
  const { age_s, recovering } = instance;
  const [perturbs, pauses] = [instance.next_perturbation_s, instance.advance_to_s];
  if (recovering) return <>recovering</>;
  if (perturbs !== null && perturbs <= (pauses ?? Infinity))
    return <>perturbation {perturbs > age_s ? `in ${duration(perturbs - age_s)}` : "now"}</>;
  return <>{pauses === null ? "–" : `pause in ${duration(pauses - age_s)}`}</>;
}

export function Origin({ instance: { origin, body } }: OfInstance) {
  if (origin.fork_of)
    return (
      <>
        fork of <a href={instanceHref(origin.fork_of)}>{origin.fork_of}</a>
      </>
    );
  if (origin.import_of) return <>import of {origin.import_of}</>;
  if (origin.genome) return <>genome {origin.genome}</>;
  return <>{origin.preset ? `preset ${origin.preset}` : `${body ?? "unknown"} body`}</>;
}
