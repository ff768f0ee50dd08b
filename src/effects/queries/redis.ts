// Tells what a Redis command does.
import type { Change } from "../table/services.ts";

const READING =
  /^(?:ping|echo|info|time|dbsize|keys|exists|type|p?ttl|dump|object|memory|monitor|select|auth|role|command|lastsave|randomkey|strlen|getrange|getbit|bitcount|pfcount|p?subscribe|pubsub|latency|multi|exec|quit|[hm]?get|hmget|hgetall|h(?:keys|vals|exists)|[hlx]len|[hsz]?scan|[lxz](?:rev)?range\w*|lindex|smembers|sismember|srandmember|[sz]card|s(?:inter|union|diff)|z(?:score|count|rank)|xinfo|xread|xpending|json\.get|ft\.(?:search|info))$/;
const READING_SUBCOMMAND = /^(?:get|list|info|nodes|slots|shards|len|whoami|getuser|exists|help)$/;

export function redisChange([name = "", argument = ""]: string[]): Change {
  const command = name.toLowerCase();
  if (/^flush(?:all|db)$/.test(command)) return "destroy";
  if (/^(?:del|unlink|getdel|[hx]del|[lsz]rem\w*|[lx]trim|json\.del)$/.test(command)) return "delete";
  if (command === "swapdb" || (command === "shutdown" && /^nosave$/i.test(argument))) return "overwrite";
  if (/^(?:eval|evalsha|fcall)$/.test(command) || !/^[\w.]+$/.test(command)) return "unknown";
  if (/^(?:config|client|cluster|slowlog|acl|script|module|function)$/.test(command)) {
    return READING_SUBCOMMAND.test(argument.toLowerCase()) ? "read" : "change";
  }
  return READING.test(command) ? "read" : "change";
}
