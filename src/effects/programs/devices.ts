// What the tools that drive phones and simulators do. A device counts as part of this machine, as a container does.

import { inTurn, reads, unknown, when } from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { alters, overwrites, runRemotely, THIS_MACHINE, wipes } from "../table/services.ts";

const aimsAtDevice: Behaviour = (run) => {
  run.target = { host: THIS_MACHINE, resource: "the device" };
};

function device(subcommands: Table, program: Program = {}): Program {
  return { prepare: aimsAtDevice, subcommands, ...program };
}

/** An app's data goes with it, unless `-k` keeps it. */
const uninstallsApp = when("-k", alters, wipes);

/** For a build tool that removes its app from the device, and with it the app's data. */
export const removesApp = inTurn(aimsAtDevice, wipes);

const adb = device(
  {
    "shell|exec-out": {
      optionsEndAt: 0,
      does: (run) => runRemotely(run, run.operands.join(" ").replace(/^cmd package /, "pm ")),
    },
    "devices|logcat|get-state|get-serialno|wait-for-device|bugreport": reads,
    "install|install-multiple|push|forward|reverse|connect|disconnect|reboot|root|start-server|kill-server": alters,
    pull: (run) => run.writes(run.operands[1] ?? ".", "within"),
    uninstall: uninstallsApp,
    "restore|sideload": overwrites,
  },
  { valueOptions: "-s -t -H -P -L" },
);

export const devices: Table = {
  adb,
  // Android's package manager, as `adb shell` runs it.
  pm: device({ clear: wipes, uninstall: uninstallsApp, "list|path|dump": reads, "grant|revoke|install": alters }),
  content: device({ delete: wipes, "insert|update": alters, query: reads }),
  recovery: { prepare: aimsAtDevice, does: when("--wipe_data", wipes, unknown) },
  "esptool|esptool.py|idf.py|espflash|nrfjprog|st-flash": device(
    { "erase_flash|erase-flash|erase_region|erase-region|erase": wipes },
    { valueOptions: "-p --port -b --baud -c --chip", does: when("--eraseall --recover", wipes, unknown) },
  ),
  fastboot: device(
    { "erase|format|flash|flashall|update|flashing unlock|oem unlock": wipes, "devices|getvar": reads, reboot: alters },
    { valueOptions: "-s", does: when("-w", wipes) },
  ),
  emulator: {
    optionStyle: "words",
    prepare: aimsAtDevice,
    does: when("-wipe-data", wipes, when("-list-avds", reads, alters)),
  },
  avdmanager: device({ delete: wipes, create: alters, list: reads }),
  simctl: device({
    // These are left over from runtimes that are gone.
    "delete unavailable": alters,
    "erase|delete|uninstall|runtime delete": wipes,
    "boot|shutdown|create|install|launch|terminate|openurl|push|privacy|io": alters,
    "list|listapps|get_app_container|bootstatus": reads,
  }),
  idb: device({ "erase|delete|uninstall": wipes, "boot|install|launch": alters, "list-targets|list-apps": reads }),
  devicectl: device({ "device uninstall": wipes, "device install|device process": alters, "list|device info": reads }),
  "ideviceinstaller|ios-deploy": {
    prepare: aimsAtDevice,
    does: when(
      (run) => run.has("-U -9 --uninstall --uninstall_only") || run.operands[0] === "uninstall",
      wipes,
      unknown,
    ),
  },
};
