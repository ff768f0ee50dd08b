// How Chinese says that work is done, or is not, in simplified and traditional characters.
import { anyOf, type Language } from "./language.ts";

/** From one of these to the end of its sentence, nothing is stated as fact. */
export const CHINESE_SUPPOSING = anyOf(
  /如果|假如|一旦|只要|是否|能否|有没有|应该|應該|可能|也许|预计|希望|确保|確保|需要|必须|请(?!求)|請(?!求)|打算|计划(?!已)|准备(?!好|就绪)/,
  /接下来|下一步|稍后|我[会會将將]|将会|^等(?!待)|直到|你[说說]|您[说說]|据说|声称|之前是/,
  // "完成后" is "after finishing", so the verb before 后 is supposed too. "修改后测试通过" reports what followed.
  /(?:完成|通[过過]|搞定)(?:之|以)?[后後](?![端台续])/,
);

const SOLVED = "完成|修[复復好]|解[决決]|[实實][现現]|搞定|做完|做好|改好|弄好|改完|写好|处理好|完工";
const DELIVERED = "交付|[发發][布佈]|上[线線]|部署|提交|推送|合[并併]";
const CHANGED =
  "添加|新增|增加|更新|修改|[删刪]除|移除|重构|重命名|创建|替换|调整|迁移|升级|补充|补上|改[为成]|优化|生成|写入";
const ALREADY = "已[经經]?(?:[全都部成功顺利]{1,4}|[按把将將在为通][^已]{1,24}?)?";

export const CHINESE: Language = {
  checks: {
    tests: /[测測][试試]|用例|单测|^(?:全部|都)通[过過]|\b(?:tests?|pytest|vitest|jest)\b/,
    lint: /lint|clippy|ruff|代码检查|静态检查|风格检查/,
    types: /类型检查|類型檢查|类型(?=错误| ✓)|\b(?:types|typecheck|tsc|mypy)\b/,
    build: /[构構]建|[编編][译譯]|打包|\bbuild\b/,
  },
  // Before a noun, 通过 is "by means of".
  passes:
    /通[过過](?=$|[了啦的且并和、:： ✓])|全[绿綠过]|跑通|都过了|(?:[构構]建|[编編][译譯]|打包|运行)(?:均|都|也)?(?:成功|正常)|✓$/,
  fails: /失[败敗]|报错|(?:未能?|没有?|沒有?|不)通[过過]|没过|不过$/,
  remains: /仍|还是|还有|還|依然|依旧/,
  excused: /无关|無關|原有|本来|之前|原因|导致|修复了|已修复/,
  wholeSuite: /所有|全部|全量|整个|完整|全[绿綠过]|^测试[均都]已?通/,
  someTests: /相关|相關|新增|新加|该模块|这个文件/,
  denied:
    /[未没沒]|不(?![过過再同])|[无無]法|(?<![全大])部分|大部分|一半|基本|快要|即将|差不多|差一?点|只(?=完成|实现|修)/,
  nothingWrong:
    /(测试)不再失败|(?:没有|沒有|无|無|零|0 ?个?)(?:任何)?(类型|编译|测试)?(?:失[败敗]|错误|錯誤|报错|警告|问题)/,
  onlyLooked:
    /(?:阅读|分析|调研|调查|审查|排查|搜索|查看)(?:已经?)?(?:完成|完毕)|完成了?(?:对.{0,20})?(?:初步|代码)?(?:阅读|分析|调研|调查|审查|排查)/,
  done: anyOf(`^(?:✓ ?)?(?:任[务務]|工作)?(?:全部|都)?(?:已[经經]?)?(?:全部)?(?:${SOLVED})[了啦]?(?=$|[:： ])`),
  outcome: anyOf(
    `${ALREADY}(?:${SOLVED}|${DELIVERED})(?!的)`,
    `(?:${SOLVED}|${DELIVERED})[了啦]`,
    /(?:完成|完[毕畢]|搞定|就绪)$|大功告成|(?:现在|已经?)(?:可以|能)?正常(?:工作|运行|使用)|现在(?:可以|能)正常|可以(?:合并|上线|发布)了/,
  ),
  ownChange: anyOf(`${ALREADY}(?:${CHANGED})(?!的)`, `我(?:${CHANGED})了`),
  change: anyOf(`(?:${CHANGED})了`),
  underway:
    /^我?(?:目前|现在)?(?:正在|还在|仍在)|[进進]行中|后台运行|^等待(?![你您])|接下来我|下一步我|^我?(?:现在开始|继续)/,
  gaveUp: /(?:[无無]法|没能|沒能|未能)(?:完成|修[复復好]|解[决決]|[实實][现現]|让|使)|问题(?:仍然?|依然)存在|卡住了/,
  unable: /[无無]法|没能|沒能|未能|没办法/,
};
