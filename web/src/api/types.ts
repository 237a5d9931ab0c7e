// The replies of the API, as far as the dashboard reads them. /v1/openapi.json describes them.

export type Json = Record<string, unknown>;
export type Numbers = (number | null)[];

export interface Caller {
  name: string;
  role: "viewer" | "operator" | "admin";
}

export interface Instance {
  name: string;
  id: number;
  state: "running" | "paused" | "waiting" | "faulted";
  reason: string | null;
  tick: number;
  age_s: number;
  tick_s: number;
  episodes: number;
  neurons: number;
  synapses: { potential: number; functional: number };
  speed: number | "max";
  advance_to_s: number | null;
  next_perturbation_s: number | null;
  recovering: boolean;
  guards: Json;
  notes: string;
  origin: { preset?: string; genome?: string; fork_of?: string; import_of?: string };
  body: string | null;
  seed: string;
  branch: number;
  created: string;
  memory_bytes: number;
}

export interface Population {
  name: string;
  first: number;
  size: number;
  spiking: boolean;
}

export interface Channel {
  name: string;
  unit: string;
  low: number;
  high: number;
}

export interface Metric {
  name: string;
  unit: string;
  help: string;
  of_body: boolean;
}

export interface Geom {
  type: string;
  size: [number, number, number];
  rgba: [number, number, number, number];
  vertices?: number[];
  faces?: number[];
}

export interface Scene {
  kind: string;
  geoms?: Geom[];
  target_radius_m?: number;
  half_track_m?: number;
  threshold?: number;
  margin_hz?: number;
  phases?: string[];
}

export interface Description {
  description: Json;
  populations: Population[];
  projections: { name: string; rule: string }[];
  observations: Channel[];
  actions: Channel[];
  properties: string[];
  metrics: Metric[];
  scene: Scene;
  pose: number[];
}

export interface History {
  age_s: number[];
  [metric: string]: Numbers;
}

export interface JournalEvent {
  id: number;
  age_s: number;
  kind: string;
  time: string;
  detail: Json;
}

export interface Synapses {
  pre: number[];
  post: number[];
  weight: Numbers;
  theta: Numbers;
}

export interface Replay {
  from_tick: number;
  to_tick: number;
  spikes: { ticks: number[]; neurons: number[] };
  steps: {
    ticks: number[];
    reward: Numbers;
    observations: Record<string, Numbers>;
    actions: Record<string, Numbers>;
  };
  frames: { tick: number; pose: number[]; activity: number[] }[];
}

export interface Perturbation {
  id: number;
  kind: string;
  state: string;
  tick: number;
  age_s: number;
  end_tick?: number;
  next_tick?: number;
  every?: string;
  targets: Json;
}

export interface Checkpoint {
  id: number;
  name: string | null;
  age_s: number;
  branch: number;
  cause: string;
  bytes: number;
  created: string;
}

export interface FitnessCurve {
  generation: number[];
  mean: Numbers;
  best: Numbers;
}

export interface SurvivalCurve {
  steps: number[];
  survival: number[];
}

export interface Job {
  id: number;
  kind: string;
  state: "scheduled" | "queued" | "running" | "done" | "failed" | "cancelled";
  notes: string;
  progress: number;
  eta_s: number | null;
  elapsed_s: number;
  submitted: string;
  settings: Json;
  status: (Json & { curve?: FitnessCurve; survival?: SurvivalCurve; oldest_steps?: number }) | null;
  result: Json | null;
  error: string | null;
  passed: boolean | null;
  schedule: { next_at?: string; every?: string; every_age?: string; runs: number } | null;
  parent: number | null;
}

export interface Preset {
  name: string;
  summary: string;
  network: { projections: Record<string, { rule?: string }> };
  body: { kind: string };
  evolve?: Json;
}

export interface Genome {
  name: string;
  genes: number;
  body: string;
  created: string;
  training: { fitness?: number; job?: number; evolve?: Json } | null;
}

export interface Model {
  name: string;
  created: string;
  joints: string[];
  actuators: string[];
  body: Json;
}

export interface Link {
  connected: boolean;
  armed: boolean;
  terms: { mode: string; period_s: number; observations: Channel[]; actions: Channel[] };
  counts: Record<string, number>;
  histograms: Record<"below_us" | "answer" | "round_trip" | "overrun", number[]>;
}

export interface Token {
  name: string;
  role: string;
  instance: string | null;
  created: string;
  token?: string;
}

export interface TrashEntry {
  id: number;
  name: string;
  deleted: string;
  expires: string;
}

export interface LabFigures {
  version: string;
  instances: Record<Instance["state"], number>;
  jobs: Record<"running" | "queued" | "scheduled", number>;
  workers: number;
  uptime_seconds: number;
  cpu_seconds_total: number;
  resident_bytes: number;
  memory_bytes: number;
  memory_limit_bytes: number;
  disk_bytes: number;
  disk_quota_bytes: number;
  disk_full: number;
}
