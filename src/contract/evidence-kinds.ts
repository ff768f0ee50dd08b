// The sources that a completion requirement can accept.
export const EVIDENCE_KINDS = ["file", "command", "test", "api", "database", "real_page", "release", "user"] as const;
export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];
