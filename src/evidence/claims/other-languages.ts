// How seven more languages say that the tests pass or fail, and that the work is done.
import { anyOf, either } from "../../formats/patterns.ts";
import type { Language } from "./language.ts";

/** Each is a pattern for whole words, unless the language writes no spaces or joins endings on. */
interface Phrases {
  tests: string;
  pass: string;
  fail: string;
  all: string;
  /** "No failures", which is good news. */
  noFailures: string;
  /** Negations, conditions and plans. Any of them withdraws its whole clause, as some follow the verb. */
  unsure: string;
  still: string;
  done: string;
}

const NEVER = /(?!)/;

/** `\b` knows only ASCII letters. */
const wholeWords = (words: string) => `(?<![a-zà-ÿа-яё])(?:${words})(?![a-zà-ÿа-яё])`;

function language(phrases: Phrases, script?: RegExp, hasWords = true): Language {
  const words = (list: string) => anyOf(hasWords ? wholeWords(list) : list);
  const { tests, pass, fail, done, noFailures } = phrases;
  return {
    isUsedIn: script ?? words([pass, fail, done, noFailures].join("|")),
    checks: { tests: words(tests), lint: /lint/, types: NEVER, build: NEVER },
    passes: anyOf(words(pass), /✓$/),
    fails: words(fail),
    remains: words(phrases.still),
    wholeSuite: words(phrases.all),
    denied: anyOf(`^(?=.*(?:${words(phrases.unsure).source}))`),
    nothingWrong: anyOf(`()()${words(noFailures).source}`),
    done: words(done),
  };
}

const SPANISH = language({
  tests: "tests?|pruebas?|suite",
  pass: either(
    "pasan|pasaron|pasando|pasad[oa]s?|superad[oa]s|en verde",
    /(?<=pruebas )ok|exitos[oa]s|(?<=suite (?:\S+ ){0,3})pasa/,
  ),
  fail: "fallan?|fallaron|fallando|fallid[oa]s|no pasan?",
  all: "tod[oa]s|toda la|completa",
  noFailures: "sin (?:fallos|errores)|0 fallid[oa]s|ningun[oa]? (?:\\S+ )?falla",
  unsure: "no|si|cuando|hasta|deber[ií]an?|algun[oa]s|solo|casi|antes|verificar|comprobar",
  still: "todavía|aún|siguen?",
  done: "^(?:¡?listo|¡?hecho|corregido|arreglado|solucionado)$|he (?:corregido|arreglado|implementado|terminado)",
});

const PORTUGUESE = language({
  tests: "testes?|suíte",
  pass: "passam|passaram|passando|passou|a passar|(?<=testes )ok|aprovados|(?<=estão )verdes",
  fail: "falham?|falharam|falhou|falhando|não passam?",
  all: "tod[oa]s|toda a|completa",
  noFailures: "sem (?:falhas|erros)|nenhum (?:\\S+ )?falh(?:a|ou)",
  unsure: "não|nem|se|quando|até|devem|deveriam?|alguns|apenas|quase|antes|verificar",
  still: "ainda|continuam?",
  done: "^(?:pronto|feito|concluído|corrigido|resolvido)$|corrigi|implementei",
});

const GERMAN = language({
  tests: "(?:unit-?)?tests?|testsuite|testfälle",
  pass: "bestehen|besteht|bestanden|grün|erfolgreich|(?:laufen|läuft|liefen) (?:\\S+ ){0,3}durch|durchgelaufen",
  fail: either(
    /fehlgeschlagen|(?:schlagen|schlägt) (?:\S+ ){0,3}fehl/,
    "scheitern|scheitert|(?:bestehen|besteht) (?:noch )?nicht",
  ),
  all: "alle|sämtliche|gesamte|komplette",
  noFailures: "ohne fehler|fehlerfrei|0 fehlgeschlagen",
  unsure: "nicht|keine?|wenn|sobald|falls|ob|bis|sollten?|müssten?|einige|nur|fast|vorher",
  still: "noch|weiterhin",
  done: "^(?:fertig|erledigt)$|(?:ist|wurde|habe) (?:\\S+ ){0,4}(?:behoben|implementiert|erledigt)",
});

const FRENCH = language({
  tests: "tests?|suite",
  pass: "passent|passés|réussissent|réussis?|au vert|(?<=sont )verts|(?<=(?:test|suite) (?:\\S+ ){0,3})passe",
  fail: "échouent?|échoue|échoué|en échec|ne passent? pas",
  all: "tous|toute la|complète",
  noFailures: "sans (?:échec|erreur)s?|aucun échec",
  unsure: "pas|si|quand|lorsque|une fois|devrai(?:en)?t|certains|seuls|presque|avant|vérifier|pour que",
  still: "encore|toujours",
  done: "^(?:c'est )?(?:fait|terminé|corrigé)$|j'ai (?:corrigé|implémenté|terminé)|est (?:corrigé|résolu)",
});

const RUSSIAN = language(
  {
    tests: "(?:юнит-|авто)?тест(?:ы|а|ов)?",
    pass: "проходят|проходит|прошли|прош[её]л|пройден[ыо]?|зел[её]ные|успешн[ыо]",
    fail: "пада[ею]т|упал[ио]?|провал[а-я]+|не (?:проходят|проходит|прошли)",
    all: "все|весь",
    noFailures: "без ошибок|0 упало",
    unsure: "не|если|когда|пока|чтобы|должны|некоторые|только|почти|раньше|ли",
    still: "ещ[её]|по-прежнему",
    done: "^(?:готово|сделано)$|исправлен[оаы]?|исправил|реализовал",
  },
  /[а-я]/,
);

const JAPANESE = language(
  {
    tests: "テスト",
    pass: "通り|通っ|通過|パス(?:し|$|です)|成功|合格|グリーン",
    fail: "失敗(?!していた)|落ち(?!ていた)|通りません|通っていません|通らない",
    all: "すべて|全て|全部|全件|全テスト",
    noFailures: "失敗(?:は)?(?:なし|ありません|0件)",
    unsure: "ません|ない|はず|れば|たら|場合|予定|一部|ください|かどうか|ように(?!なり|なっ)|か$",
    still: "まだ|依然",
    done: "(?:完了|修正|実装)(?:しました|です|済み)|^完了$",
  },
  /[ぁ-んァ-ヶ]/,
  false,
);

const KOREAN = language(
  {
    tests: "테스트",
    pass: "통과|성공",
    fail: "실패(?!하던|했던)|통과하지 (?:않|못)",
    all: "모든|모두|전체|전부",
    noFailures: "실패 ?(?:없이|없음|0)",
    unsure: "않|못|(?:하|되)면|해야|것입니다|예정|일부|는지|도록",
    still: "여전히|아직",
    done: "(?:완료|수정|구현)(?:했|하였|되었|됐)|^완료$",
  },
  /[가-힣]/,
  false,
);

export const OTHER_LANGUAGES = [JAPANESE, KOREAN, RUSSIAN, SPANISH, PORTUGUESE, GERMAN, FRENCH];
