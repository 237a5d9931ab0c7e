// The state of a robot's link, for its own page and for the list of robots.
import { instancePath, post } from "../../api/client";
import { useResource } from "../../api/resource";
import type { Link } from "../../api/types";
import { number } from "../../lib/format";
import { Action } from "../../ui/actions";
import { Badge, Facts } from "../../ui/card";

export const useLink = (name: string) => useResource<Link>(instancePath(name, "link"), 1000);

/** The median and the 99th percentile, as the upper edges of their bins. */
function latency({ histograms }: Link, of: "answer" | "round_trip"): string {
  const total = histograms[of].reduce((sum, count) => sum + count, 0);
  const quantile = (share: number) => {
    let sum = 0;
    const bin = histograms[of].findIndex((count) => (sum += count) >= share * total);
    return number((histograms.below_us[bin] ?? NaN) / 1000);
  };
  return total ? `half < ${quantile(0.5)} ms, 99% < ${quantile(0.99)} ms` : "–";
}

export const LinkBadge = ({ link }: { link: Link }) => (
  <Badge state={link.connected ? (link.armed ? "armed" : "disarmed") : "disconnected"} />
);

export const LinkFacts = ({ link }: { link: Link }) => (
  <Facts
    items={{
      Mode: `${link.terms.mode}, ${number(1000 * link.terms.period_s)} ms`,
      "Time to answer": latency(link, "answer"),
      "Round trip": latency(link, "round_trip"),
      Steps: number(link.counts.answered),
      "Deadlines missed": number(link.counts.deadlines_missed),
    }}
  />
);

/** Arming sets a machine in motion, so it asks first. Disarming never does. */
export function ArmSwitch({ name, link }: { name: string; link: Link }) {
  if (!link.connected) return null;
  return link.armed ? (
    <Action key="disarm" label="Disarm" class="danger" call={post(instancePath(name, "disarm"))} />
  ) : (
    <Action
      key="arm"
      label="Arm"
      call={post(instancePath(name, "arm"))}
      confirm={`The robot of ${name} starts to act on what the network sends.`}
    />
  );
}
