import { useRef } from "preact/hooks";
import { useAnimation, useLatest } from "../lib/hooks";
import { CANVAS_FONT, theme } from "../lib/theme";

export type Pen = CanvasRenderingContext2D;

interface Props {
  label: string;
  class: string;
  /** What the picture depends on: it is drawn again only when one of these has changed. */
  inputs: () => unknown[];
  draw: (pen: Pen, width: number, height: number) => void;
}

/** Tells whether its arguments differ from those of the call before. */
export function useChangeDetector() {
  const last = useRef<unknown[]>([]);
  return (...now: unknown[]) => {
    const changed = now.some((value, i) => !Object.is(value, last.current[i]));
    last.current = now;
    return changed;
  };
}

/** A moving picture that is drawn in CSS pixels, and costs nothing while it stands still. */
export function Canvas(props: Props) {
  const element = useRef<HTMLCanvasElement>(null);
  const latest = useLatest(props);
  const hasChanged = useChangeDetector();

  useAnimation(() => {
    const canvas = element.current;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen) return;
    const { width, height, top, bottom } = canvas.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return;
    const scale = devicePixelRatio;
    if (!hasChanged(width, height, scale, theme.value, ...latest.current.inputs())) return;
    const pixels = { width: Math.round(width * scale), height: Math.round(height * scale) };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height)
      Object.assign(canvas, pixels);
    pen.reset();
    pen.scale(scale, scale);
    pen.font = CANVAS_FONT;
    pen.textBaseline = "middle";
    latest.current.draw(pen, width, height);
  });

  return <canvas ref={element} class={props.class} role="img" aria-label={props.label} />;
}

export function write(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  fill: string,
  align: CanvasTextAlign,
) {
  pen.fillStyle = fill;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

export function fillBox(
  pen: Pen,
  fill: string,
  x: number,
  y: number,
  width: number,
  height: number,
) {
  pen.fillStyle = fill;
  pen.fillRect(x, y, width, height);
}

export function stroke(
  pen: Pen,
  style: string,
  width: number,
  ...[x0, y0, x1, y1]: [number, number, number, number]
) {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.lineCap = "round";
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.stroke();
}

export function disc(pen: Pen, fill: string, x: number, y: number, radius: number) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
