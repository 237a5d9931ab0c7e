// Numbers, durations and names as people read them.

const NONE = "–";
const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function number(value: number | null | undefined): string {
  if (value == null || !Number.isFinite(value)) return NONE;
  const size = Math.abs(value);
  if (size >= 1e10 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  return (size >= 1000 ? whole : significant).format(value + 0);
}

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${number(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
] as const;

/** Such as "2d 5h". With `parts` of 4 it is exact to the second. */
export function duration(seconds: number | null | undefined, parts = 2): string {
  if (seconds == null || !Number.isFinite(seconds)) return NONE;
  if (seconds > 0 && seconds < 1) return `${number(seconds * 1000)}ms`;
  if (seconds < 60) return `${number(seconds)}s`;
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  return UNITS.slice(first, first + parts)
    .map(([unit, size], i) => {
      const larger = UNITS[first + i - 1]?.[1] ?? Infinity;
      const count = Math.floor((seconds % larger) / size);
      return count ? `${count}${unit}` : "";
    })
    .filter(Boolean)
    .join(" ");
}

/** A duration as the API takes it. */
export function spell(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds > 0 && seconds % size === 0) ?? ["s", 1];
  return `${Number((seconds / size).toFixed(6))}${unit}`;
}

export const clockTime = (time: string | null | undefined) =>
  time
    ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
    : NONE;

export const words = (name: string) => name.replaceAll("_", " ");

export const heading = (name: string) => name.charAt(0).toUpperCase() + words(name.slice(1));

/** Any JSON value on one line. */
export function brief(value: unknown): string {
  if (value == null) return NONE;
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "yes" : "no";
  const inner = (item: unknown) =>
    item && typeof item === "object" && !Array.isArray(item) ? `(${brief(item)})` : brief(item);
  if (Array.isArray(value)) return value.map(inner).join(", ");
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${words(key)}: ${inner(item)}`)
    .join(" · ");
}

export const clamp = (value: number, low: number, high: number) =>
  Math.min(high, Math.max(low, value));

/** The least and the greatest of the numbers, or two infinities if there are none. */
export function extent(values: Iterable<number | null>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}
