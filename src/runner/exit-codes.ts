// What `efg eval` exits with.
export const EXIT = {
  success: 0,
  taskFailed: 1,
  host: 2,
  grader: 3,
  evidenceUnavailable: 4,
  badInput: 64,
  internal: 70,
  interrupted: 130,
  terminated: 143,
} as const;
