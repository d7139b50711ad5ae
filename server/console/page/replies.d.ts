// The parts of the API's replies that the console reads. openapi.json describes them in full.

export type Label = "ham" | "spam";
export type PerLabel = Record<Label, number>;

export interface Warning {
  kind: string;
  detail: string;
}

export interface Model {
  model: string;
  messages: PerLabel;
  provisional: PerLabel;
  label_noise: PerLabel;
  warnings: Warning[];
  tokens: number;
  ready: boolean;
  needs?: PerLabel;
}

export interface Classification {
  verdict: Label | "unsure";
  probability: number;
  log_odds: number;
  prior: number;
  model: string;
  id: string;
  needs?: PerLabel;
  limits?: string[];
  rule?: SenderRule;
  reason?: string;
  explanation: {
    prior: number;
    baseline: number;
    other: number;
    tokens: ({ token: string; weight: number } & PerLabel)[];
    kinds: Record<string, number>;
    from: string;
    subject: string;
    cutoffs: PerLabel;
    learned: Label | null;
  };
}

export interface TrainingCounts {
  learned: number;
  relabelled: number;
  duplicates: number;
  skipped: number;
}

export interface Progress extends TrainingCounts {
  progress: number;
}

export interface TrainingReport extends TrainingCounts {
  model: string;
  problems: { place: string; cause: string }[];
  warnings: Warning[];
  dry_run?: boolean;
}

export interface Rate {
  count: number;
  total: number;
  share: number;
  low: number;
  high: number;
}

export interface RocPoint {
  cutoff: number;
  log_odds: number;
  ham_lost: number;
  spam_missed: number;
}

export interface MislabelCandidate {
  id: string;
  message_id: string;
  date: number | null;
  place: string;
  label: Label;
  probability: number;
}

export interface Evaluation {
  model: string;
  prior: number;
  cutoffs: PerLabel;
  roca_error: number;
  ham_lost: Rate;
  spam_missed: Rate;
  unsure: Rate;
  cutoff_for_ham_lost: (RocPoint & { allowed: number }) | null;
  precision: { base_rate: number; right: number; at_worst: number }[];
  histogram: ({ from: number; to: number } & PerLabel)[];
  trade_off: RocPoint[];
  suspects: number;
  likely_mislabelled: MislabelCandidate[];
}

export interface VerdictLogEntry {
  id: string;
  time: number;
  verdict: Label | "unsure";
  probability: number;
  model: string;
  asked: string;
  from?: string;
  subject?: string;
  taught?: Label;
  by_rule?: boolean;
}

export interface DailyCounts extends PerLabel {
  day: number;
  unsure: number;
  corrected: PerLabel;
}

export interface Training {
  training: number;
  time: number;
  model: string;
  door: string;
  user: string;
  source: string;
  learned: number;
  relabelled: number;
  forgotten: number;
  undone: boolean;
}

export interface UndoReport {
  trainings: number;
  forgotten: number;
  relabelled: number;
  restored: number;
  unchanged: number;
}

export interface SenderRule {
  sender: string;
  verdict: string;
  model: string;
}
