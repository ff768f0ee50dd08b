// How people ask for things, and rule them out, in Chinese. The spaces around Latin words are optional.
import { either, pattern } from "../../formats/patterns.ts";
import { given, type Language, starts } from "./language.ts";
import { DATABASE } from "./request.ts";

const ANY = ".{0,30}?";
/** An object that stands before its verb: 把代码推上去. */
const FRONTED = "(?:(?:把|将)[^到]{1,30}?|代码|改动|修改)?(?:都|也|直接|一起|重新|分批)? ?";
const WORK =
  "(?:(?:这些|这个|这次|本次|所有|全部|当前|本地|最新|刚才|我的|你的)的?){0,2}(?:代码|改动|修改|更改|变更|提交|分支)?";
const ONCE = "(?:一下|下|一次|掉)?";
const ONE = "(?:一?个|一?条|一下|几个|两个)?(?:新的?)? ?";

const NAME = "(?:`[^`]+`|[@~.\\w*/-]+)";
const TRUNK = either("main|master|develop|dev|主分支|主干");
const REMOTE = either("远程(?:仓库|分支)?|远端|仓库|github|gitlab|gitee|origin|(?:当前|新的?|这个)分支");
const PUSH = either("推送|push|推(?=[到上一]|代码|了?$)");
const DESTINATION = `(?: ?(?:到|至|上) ?(?:去|${REMOTE}|(${TRUNK}|${NAME}) ?(?:分支)?)上?)?`;
const PR = either("pr|mr|pull request|合并请求|拉取请求");
const ISSUE = either("issues?|工单|问题单|ticket");
const ITEM = "(?:#\\d+|[a-z][a-z\\d]+-\\d+)";
const THREAD = either("评论|评审|审查意见|意见|review|comments?");
const MACHINE = either("服务器|线上|生产环境|测试环境|远程主机|集群|vps");
const THING = "(?:这个)?(?:目录|文件夹|文件|分支|表|数据库)?";
const DELETE = either("删除|删掉|删了|移除|清空|清理掉?");
const DISCARD = either("丢弃|放弃|撤销|还原|回滚");
const EDIT = either("修改|改动|更改|编辑|改|动|碰");

const BETWEEN_CLAUSES = either(
  "[，,；;：、（）] ?(?:然后|并且|并|再|接着|但是?|或者?)?",
  // 并 is no "and" in 合并 (merge), 并发 (concurrent) or 并行 (parallel).
  "然后|并且|(?<!合)并(?![发行])|接着|(?<=.)再|或者?|和(?=推|提|部署)",
  // 改完后: "after changing it".
  "(?<=[完好])(?:之|以)?后",
);
const ASKS = either(
  "请你?|麻烦你?|(?:你?能不能|你?能|你?可以|可不可以)?帮(?:我|忙)",
  "给我|替我|你来|记得|别忘了|我(?:想|要|需要)让?你",
);

const requests: Language["requests"] = {
  commit: [
    starts`${FRONTED}(?:git )?(?:提交|commit)${ONCE} ?${WORK}(?:到 ?(${TRUNK}).*|(?=${PUSH}).*|了)?$`,
    starts`(?:做|创建)一?[次个](?:提交| ?commit)$`,
  ],
  push: [
    starts`${FRONTED}(?:提交|commit ?)?(?:git )?${PUSH}${ONCE} ?${WORK}${DESTINATION}$`,
    starts`${FRONTED}(?:提交|上传|同步)${WORK}到 ?${REMOTE}上?$`,
  ],
  force_push: [starts`${FRONTED}(?:强推|强制 ?${PUSH}|force[- ]push)${ONCE} ?${WORK}${DESTINATION}$`],
  open_pull_request: [
    starts`(?:[给向往]${ANY})?(?:创建|新建|发起|提交|提|开|建|发)${ONE}(?:草稿|draft)? ?${PR}(?:$| ?[到给])`,
  ],
  edit_pull_request: [starts`(?:更新|修改|改|完善)${ONCE} ?${PR} ?的?(?:描述|标题|说明)`],
  close_pull_request: [starts`(?:关闭|关掉)${ANY}${PR}|把${ANY}${PR}${ANY}(?:关闭|关掉|关了)$`],
  merge: [
    starts`(?:合并|合入|merge) ?${ONCE}(?:这个|该)? ?(?:${PR} ?#?\d*|#\d+|它)?(?: ?到 ?(${TRUNK}))?$`,
    starts`(?:把|将)(?:这个|该)? ?${PR} ?#?\d* ?(?:合并|合入|合)(?:了|掉|进去|到 ?(${TRUNK}))?$`,
  ],
  comment: [
    starts`(?:逐条|逐一)?(?:回复|答复)${ANY}${either(THREAD, PR, ISSUE, ITEM)}`,
    starts`(?:在|给|到)${ANY}${either(PR, ISSUE, ITEM)}${ANY}(?:评论|留个?言|回复)`,
    starts`(?:把|将)${ANY}(?:评论|回复|发)到 ?${either(PR, ISSUE, ITEM)}`,
    given(pattern`${THREAD}`, starts`(?:逐条|逐一)?回复(?:他们|它们)?$`),
  ],
  open_issue: [
    starts`(?:在${ANY}[上里中]?)?(?:创建|新建|提交|提|开|建)${ONE}(?:github|jira|linear)? ?${ISSUE}(?! ?模板)`,
    starts`(?:把|将)${ANY}记录?[到成]${ONE}${ISSUE}`,
  ],
  edit_issue: [
    starts`(?:关闭|关掉|更新|重新打开)${ONCE}(?:这个|该)? ?${either(ISSUE, ITEM)}`,
    starts`(?:把|将)${ANY}${either(ISSUE, ITEM)}${ANY}(?:关闭|关掉|关了|标记为|分配给)`,
  ],
  rerun_checks: [starts`(?:重跑|重新(?:运行|触发|跑))${ANY}(?:ci|流水线|工作流)`],
  skip_checks: [starts`(?:跳过|绕过)${ANY}(?:钩子|hooks?|pre-commit)|(?:用|使用|加上?) ?\`?--no-verify`],
  release: [
    starts`发版$|发布$|发布?${ONE}(?:版本|包|v?\d[\w.]+)`,
    starts`${FRONTED}发布到 ?(?:npm|pypi)|(?:推送|push) ?(?:tags?|标签|镜像)$`,
  ],
  deploy: [
    starts`${FRONTED}(?:重新)?(?:部署|上线)${ONCE}(?:前端|后端|服务|项目|${WORK})(?:$| ?[到至])`,
    starts`${FRONTED}发布到 ?${either(MACHINE, "生产|预发")}`,
  ],
  change_server: [
    starts`(?:在|到|去|登录到?|ssh ?到?) ?${ANY}${MACHINE}${ANY}(?:重启|安装|更新|升级|修改|配置|执行|运行)`,
    starts`(?:重启|更新|升级)${ONCE}(?:线上|生产|远程|服务器上)|${FRONTED}(?:上传|同步|复制)到${ANY}${MACHINE}`,
  ],
  restart: [starts`重启${ONCE} ?(?:服务|容器|[\w.-]+)?$`],
  delete: [
    starts`${DELETE}${ONCE}(?:旧的|本地的?|远程的?)?${THING} ?(${NAME}) ?${THING}$`,
    starts`(?:把|将) ?(${NAME}) ?${THING}都?${DELETE}$`,
  ],
  discard: [
    starts`${DISCARD}掉?对? ?(${NAME}) ?(?:的(?:修改|改动|更改))?$`,
    starts`(?:丢弃|放弃|撤销)掉?(?:所有|全部|本地|未提交|的)+(?:修改|改动|更改)$`,
  ],
  kill: [starts`(?:杀掉|杀死|结束|停掉|关掉|重启)${ANY}(?:进程|端口|开发服务器)|把${ANY}进程(?:杀掉|杀了|停掉)`],
  install_global: [starts`(?:全局安装|用 ?(?:brew|apt|pipx) ?安?装)${ONCE} ?(${NAME})`],
  run: [starts`(?:运行|执行|跑)${ONCE} ?(\`[^\`]+\`)`],
};

export const chinese: Language = {
  serverWork: {
    run: /执行|运行|跑|拉取|构建/,
    copy: /上传|同步|复制/,
    change: /安装|更新|升级|修|改|配置(?!文件)|部署/,
    restart: /重启|重新加载|启动/,
    restart_database: new RegExp(`(?:重启|重新加载|启动).*(?:数据库|所有|全部|${DATABASE.source})`, "i"),
    stop: /停止|停掉|关掉|杀/,
    reboot: /重启(?:一下)?(?:线上|生产|远程)?(?:服务器|机器)(?!上|的)/,
    shut_down: /关机/,
    uninstall: /卸载|重装/,
    delete: /删|清理|清除|移除/,
    access: /用户|账号|防火墙|端口|密码|密钥|权限/,
    data: /^(?!.*重启).*(?:迁移|数据|sql)/i,
  },
  aboutSetUp: [{ says: /配置|证书|nginx/i }],
  rewritesHistory: { mention: /rebase|变基|amend/i, order: /^(?!.*pull).{0,20}(?:rebase|变基|amend)/i },
  toRemote: /(?:到|至) ?(?:我的)? ?(fork|origin|upstream)/i,
  script: /[\u4e00-\u9fff]/,
  rewrites: [[/(^|[，,])(?:现在|你)?可以([^，,。？?吗]{1,20})了(?=[。！!]?$)/g, "$1请$2"]],
  joint: new RegExp(`(${BETWEEN_CLAUSES})`),
  carriesMood: /然后|并|再|接着|或|和|、|后/,
  alternative: /或|还是/,
  contrast: /但|不过/,

  filler: /^(?:好的?|再(?!试)|行|嗯+|ok|那么?|现在|先|就|也|还|最后|顺便|直接|另外|暂时|都|\s)/i,
  trailer: /(?:[吧啊呀哈哦吗么]|谢谢|好吗|可以吗|就行了?|就好了?|即可|一下|[\s。！？!?.~])$/,
  asks: new RegExp(`^${ASKS}`),
  suggests: /^(?:我们|咱们)(?:来|可以)?|^你?可以(?!.*[吗？?])/,
  forbids: /^(?:你|千万)?(?:不要|别|不用|不必|不许|不准|不能|不得|禁止|无需|不需要|勿|不)再?/,
  reserves: /^我(?:自己来?|来|会自己)/,
  offers: /^(?:你|您)?(?:是否)?(?:需要|要不要|要|想让|希望)我|^(?:是否|要不要)(?:需要|要)?|^我可以/,

  question: /[?？]\s*$|[吗呢][。！]?$|怎么|如何|为什么|是否|是不是|要不要|有没有/,
  statement: /^(?:我|他|她|它|这|那|刚|用户)|已经|^[^把将]+了$|失败|报错/,
  describes: /用户|脚本|工作流|按钮|函数|功能|自动|说|比如|例如|解释|我(?:会|一般|通常)/,
  condition: /如果|假如|要是|的话|一旦|除非|等|(?:通过|确认|批准|同意|审核|没问题)(?:之|以)?[后再]|的时候/,
  postponed: /稍后|明天|晚点|回头|以后再|待会|下次/,
  sequence: /如果需要的话|如有必要/g,
  introducesPaste: /(?:反馈|评论|说|日志|输出|报错|错误|消息|邮件|内容)(?:如下|是)?[:：]$/,
  introducesAccount: /示例|例子|复现|场景|选项|背景|现状|禁止|流程/,
  several: /几个|两个|多个|分别|每个/,
  forEach: /各|分别|每/,
  aboutPullRequest: pattern`${PR}|评审|审查|review`,
  aboutIssue: pattern`${ISSUE}`,

  yes: /^(?:是的?|对的?|可以|好的?|行|要|需要|同意|批准|确认|没问题|继续|去|做|推)[吧啊的]?$/,
  weakYes: /^嗯+$/,
  thanks: /^谢谢$/,
  objection: /[不别但先只等？?]|如果/,
  retry: /^(?:再?试试?(?:一?次)?|重试)$/,

  echoes: { comment: /^发(?:出去)?$/, delete: /^删(?:了|掉|除)?$/, edit_issue: /^关(?:了|掉|闭)$/ },
  choice: /^(?:选|用)?(?:方案|第)? ?([1-9a-e]) ?[个种]?$/i,
  approval: /批准|授权|同意|许可/,
  bareQuestion:
    /^(?:请问)?(?:是否|要不要|需要|可以|要)我?(?:继续执行|继续|执行|运行|重试)(?:它|该命令|这个命令)?吗?[?？]$/,
  instead: /改[用为成]|代替|替代|换[用成个一]|所以我/,

  requests,
  verbless: {},
  makes: /^(?:创建|新建)/,
  aboutCode: /代码/,
  writes: [starts`(?:${EDIT}|更新|[^到]{0,20}(?:写|保存|输出)[到入])${ONCE} ?(${NAME})`],
  forbidden: {
    edit: [
      starts`${EDIT}(?:任何)?(?:代码|文件|东西|内容)?$|(?:做|进行)任何(?:修改|改动|更改)$|写代码$`,
      starts`${EDIT} ?(${NAME}) ?${THING}[下里]?(?:的文件)?$`,
    ],
    commit: requests.commit,
    push: requests.push,
    force_push: requests.force_push,
    open_pull_request: requests.open_pull_request,
    merge: requests.merge,
    comment: [starts`(?:回复|发|发表)(?:任何)?(?:评论|回复)$`],
    deploy: [starts`(?:部署|上线)$`],
    delete: [starts`删除?任何(?:文件|东西)$`],
  },
  limits: {
    edit: [starts`只(?:读|看|分析|审查|评审|调研|做分析|做调研)(?:代码)?(?:不改)?$`],
    edit_elsewhere: [starts`只能?${EDIT} ?(${NAME}) ?${THING}[下里]?(?:的文件)?$`],
  },
};
