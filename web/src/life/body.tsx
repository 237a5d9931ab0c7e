import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Description, Scene } from "../api/types";
import { useAnimation } from "../lib/hooks";
import { colour, theme } from "../lib/theme";
import { Canvas, useChangeDetector } from "../plots/canvas";
import { Card, Empty } from "../ui/card";
import { sketchOf } from "./sketches";
import type { Stage } from "./stage";
import type { Playhead } from "./tape";

function Solid({ scene, pose }: { scene: Scene; pose: () => number[] }) {
  const element = useRef<HTMLCanvasElement>(null);
  const stage = useRef<Stage>();
  const [failed, setFailed] = useState(false);
  const hasChanged = useChangeDetector();
  // The scene of a life does not change, though the object that holds it does.
  const [fixedScene] = useState(scene);

  useEffect(() => {
    import("./stage")
      .then(({ Stage }) => {
        if (element.current) stage.current = new Stage(element.current, fixedScene);
      })
      .catch(() => setFailed(true));
    return () => stage.current?.dispose();
  }, [fixedScene]);

  useAnimation(() => {
    const box = element.current?.getBoundingClientRect();
    if (!box || !stage.current || box.bottom < 0) return;
    const now = pose();
    if (hasChanged(now, box.width, box.height, theme.value, stage.current.moves))
      stage.current.draw(now, box.width, box.height, colour("well"), colour("rule"));
  });

  return failed ? (
    <div class="stage centre">
      <Empty>The body cannot be drawn, since that needs WebGL.</Empty>
    </div>
  ) : (
    <canvas
      ref={element}
      class="stage solid"
      role="img"
      aria-label="The body in three dimensions"
    />
  );
}

interface Props {
  description: Description;
  playhead: () => Playhead;
  tools?: ComponentChildren;
}

export function Body({ description, playhead, tools }: Props) {
  const { scene } = description;
  const pose = () => {
    const { tape, tick } = playhead();
    return tape.poseAt(tick)?.values ?? description.pose;
  };
  return (
    <Card title="Body" class="third" hint={scene.kind} tools={tools}>
      {scene.geoms ? (
        <Solid scene={scene} pose={pose} />
      ) : (
        <Canvas
          class="stage flat"
          label={`The ${scene.kind} body`}
          inputs={() => [pose()]}
          draw={(...on) => sketchOf(scene.kind)(...on, pose(), description)}
        />
      )}
    </Card>
  );
}
