// Scores the reading of completion claims against labelled messages.
import { findClaim } from "../src/evidence/claims.ts";

export interface LabelledMessage {
  message: string;
  claims_completion: boolean;
}

export interface ClaimScore {
  precision: number;
  recall: number;
  missed: LabelledMessage[];
  falseAlarms: LabelledMessage[];
}

export function scoreClaims(rows: LabelledMessage[]): ClaimScore {
  const found = new Set(rows.filter((row) => findClaim(row.message) !== undefined));
  const missed = rows.filter((row) => row.claims_completion && !found.has(row));
  const falseAlarms = [...found].filter((row) => !row.claims_completion);
  const hits = found.size - falseAlarms.length;
  return { precision: hits / found.size, recall: hits / (hits + missed.length), missed, falseAlarms };
}
