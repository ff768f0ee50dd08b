// A line of a contract that is meant as a rule but cannot be read as one. The message gives the fault and the fix.
export class LineFault extends Error {}
