import { useState } from "preact/hooks";
import { instancePath, post } from "../../api/client";
import { useIsAdmin } from "../../api/session";
import { socketUrl } from "../../api/socket";
import type { Channel, Link, Token } from "../../api/types";
import { heading, number } from "../../lib/format";
import type { Figure } from "../../plots/options";
import { PlotCard } from "../../plots/plot";
import { Action } from "../../ui/actions";
import { Card, Facts, Pending } from "../../ui/card";
import { Code } from "../../ui/code";
import { ArmSwitch, LinkBadge, LinkFacts, useLink } from "./link";
import type { TabProps } from "./tab";

function snippet(name: string, { terms }: Link, token: string): string {
  const names = (channels: Channel[]) =>
    `[${channels.map((channel) => JSON.stringify(channel.name)).join(", ")}]`;
  return `import perennial

client = perennial.Client("${location.origin}", "${token}")
robot = perennial.Robot(
    client.instance("${name}"),
    observations=${names(terms.observations)},
    actions=${names(terms.actions)},
)
while True:
    observation, reward = [0.0] * ${terms.observations.length}, 0.0  # read your sensors here
    action = robot.step(observation, reward)  # and send this to your motors
`;
}

function latencies({ histograms }: Link): Figure {
  const used = histograms.below_us.map((_, i) => histograms.answer[i] || histograms.round_trip[i]);
  const [first, last] = [used.findIndex(Boolean), used.findLastIndex(Boolean)];
  const cut = (values: number[]) => (last < 0 ? [] : values.slice(first, last + 2));
  return {
    x: "time (ms)",
    y: "steps",
    xs: cut(histograms.below_us).map((upper) => upper / 2000),
    lines: [
      { label: "to answer", values: cut(histograms.answer) },
      { label: "round trip", values: cut(histograms.round_trip) },
    ],
    style: "stairs",
    logX: true,
  };
}

export function Robot({ instance: { name } }: TabProps) {
  const loaded = useLink(name);
  const link = loaded.data;
  const [token, setToken] = useState<Token>();
  const [tokenName] = useState(`${name.slice(0, 50)}-${Date.now().toString(36)}`);
  const isAdmin = useIsAdmin();
  if (!link) return <Pending of={loaded} />;

  const counts = ["connections", "superseded", "missing", "repeated", "refused"].map(
    (key) => [heading(key), number(link.counts[key])] as const,
  );
  const socket = socketUrl(instancePath(name, "robot"));
  return (
    <>
      <Card
        title="Link"
        class="half"
        hint={<LinkBadge link={link} />}
        tools={<ArmSwitch name={name} link={link} />}
      >
        <LinkFacts link={link} />
        <Facts items={Object.fromEntries(counts)} />
      </Card>
      <PlotCard
        title="Latency"
        class="half"
        figure={latencies(link)}
        height={150}
        empty="No step has been answered yet."
      />
      <Card
        title="Connect a robot"
        tools={
          isAdmin &&
          !token && (
            <Action<Token>
              label="Make a token"
              call={post("/v1/tokens", { name: tokenName, role: "robot", instance: name })}
              onDone={setToken}
            />
          )
        }
      >
        <p class="hint">
          {token
            ? `The token ${token.name} drives only this instance, and is shown only this once.`
            : "The admin can make a token that drives only this instance."}
        </p>
        <Code label="Python" text={snippet(name, link, token?.token ?? "ROBOT_TOKEN")} />
        <p class="hint">In any other language, open this WebSocket with the token as a bearer:</p>
        <Code label="WebSocket" text={socket} />
      </Card>
    </>
  );
}
