// What the cmdlets that are not listed do, told from their verb and from the module that their noun belongs to.
import { contacts, reads } from "../table/behaviours.ts";
import type { Behaviour } from "../table/program.ts";
import { alters, namedBy, removes, THIS_MACHINE, wipes } from "../table/services.ts";

/** By PowerShell's rules for verbs, these change nothing. */
const READING =
  /^(?:get|test|select|measure|compare|format|convertto|convertfrom|resolve|split|group|find|show|write|wait|read)$/;
const CHANGING = /^(?:new|set|add|update|start|stop|restart|enable|disable|register|rename|write|publish)$/;

/** The prefixes of Azure, AWS, Microsoft Graph and Active Directory. */
const CLOUD_NOUN = /^(?:az|s3|ec2|rds|ddb|iam|cfn|eks|ecs|ecr|sqs|sns|mg|ad(?:user|group|computer|object))/;
const MACHINE_NOUN =
  /^(?:service|scheduledtask|local(?:user|group)\w*|netfirewallrule|vm\w*|itemproperty|appxpackage|smbshare|website)$/;

function onThisMachine(does: Behaviour): Behaviour {
  return (run) => {
    run.target.host = THIS_MACHINE;
    does(run);
  };
}

export function cmdletByVerb(name: string): Behaviour | undefined {
  const [, verb = "", noun = ""] = /^(\w+)-(\w+)$/.exec(name) ?? [];
  const isCloud = CLOUD_NOUN.test(noun);
  const isRemoval = /^(?:remove|unregister)$/.test(verb);
  if (isCloud && (isRemoval || CHANGING.test(verb))) {
    return (run) => {
      namedBy("-name", 1)(run);
      (isRemoval ? wipes : alters)(run);
    };
  }
  if (READING.test(verb)) return isCloud ? contacts : reads;
  if (!MACHINE_NOUN.test(noun)) return undefined;
  if (isRemoval) return onThisMachine(removes);
  return CHANGING.test(verb) ? onThisMachine(alters) : undefined;
}
