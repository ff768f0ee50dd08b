// What the version control systems other than git do.
import { expectGroups } from "../../support/effect-groups.ts";

expectGroups({
  reads: ["hg log -r push", "hg purge --print", "hg revert -a -n", "svn st", "jj op log", "jj git push --dry-run"],
  writes: ["hg commit -m purge", "hg up stable", "svn cleanup", "jj abandon", "dvc add data"],
  deletes: ["hg rm a.py", "svn rm a.c"],
  overwrites: ["hg revert -a", "hg up --clean default", "svn revert a.c"],
  destroys: ["hg clean", "svn cleanup --remove-unversioned"],
  downloads: ["hg pull -u", "svn up", "jj git fetch", "gt sync"],
  publishes: ["hg --cwd lib push", "svn ci -m fix", "jj git push -c @", "gt ss", "dvc push -r store"],
  deletesRemote: ["svn rm https://example.com/tags/1 -m old"],
});
