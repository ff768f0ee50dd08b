// What interpreters do.
import { writesHere } from "../table/behaviours.ts";
import type { Behaviour, Table } from "../table/program.ts";

export const runsJavaScript: Behaviour = (run) => run.unknown();
export const testsJavaScript: Behaviour = writesHere;

export const interpreters: Table = {};
