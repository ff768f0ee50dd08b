#!/usr/bin/env node
// The `efg` executable.
import { main } from "./main.ts";

await main(process.argv.slice(2));
