//! The words by which a heading or a label says what is under it. The user can correct what they get wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::Role;
use crate::pattern;

const STEP: &str = "step|phase|stage|task|schritt|étape|etape|paso|passo|etapa|fase|stap|steg|trin|trinn|vaihe|krok|pasul\
    |lépés|adım|шаг|этап|крок|βήμα|خطوة|الخطوة|שלב|चरण|bước|langkah|ステップ|手順|步骤|步驟|步|阶段|階段|단계";
const NO_STEP: &str = "example|option|alternative|method|approach|pattern|anti-pattern|case|scenario|cause|symptom|issue|problem\
    |error|mistake|pitfall|tip|rule|principle|level|tier|version|type|mode|strategy|technique|variant|template|layer|figure|table\
    |category|law|pillar|beispiel|ursache|exemple|ejemplo|opción|opção|causa|пример|вариант|причина|例|示例|方案|方法|原因|예시";
const ROLLBACK: &str = r"roll(?:ing)?[ -]?backs?|back(?:ing)?[ -]?out|undo(?:ing)?|revert(?:ing)?|reversal\
    |zurückrollen|rückgängig\w*|rückfall\w*|retour (?:en )?arrière|annulation|reversión|revertir|marcha atrás|reversão|reverter\
    |ripristino|terugdraaien|wycofanie|geri alma|откат\w*|відкат\w*";
/// What follows these is done after a failure, whatever it is.
const FAILURE: &str = r"(?:if|should) .{0,40}(?:fails?|go(?:es)? wrong|breaks|does(?: not|n.t) work)|on failure\
    |in case of (?:failure|trouble|errors?|problems?)|im fehlerfall|en cas d.échec|en caso de (?:fallo|error)|em caso de falha";
const PROHIBITION: &str = r"(?:(?:you must |please )?(?:do not|don.t|never)|must not)(?: ever)?(?: do)?(?: any of)?(?: this| these| that| the following)?\
    |don.?ts|(?:.* )?(?:not to do|to avoid|never to do|must not do)|avoid|forbidden|prohibited|nicht tun|niemals|verboten|à ne pas faire|à éviter\
    |(?:qué )?no hacer|nunca|não fazer|нельзя|запрещено|禁止(?:事项|事項)?|不要|금지(?: ?사항)?";
const ROLLBACK_UNSPACED: &str = "回滚|回滾|回退|ロールバック|切り戻し|切戻し|롤백";
/// They name a part of a document, and are followed by things to know and not to do.
const TEXT: &str = r"contacts?|who to (?:call|contact|page|ask)|escalation (?:contacts?|paths?|chain|matrix)|phone numbers|owners?|stakeholders\
    |links?|references?|resources|see also|further reading|related\b.*|sources|dashboards|documentation|appendix|(?:table of )?contents\
    |causes?|reasons|symptoms?|impact|background|overview|introduction|purpose|scope|summary|glossary|definitions|concepts?|history|changelog\
    |notes?|tips?|faq|examples?|options|alternatives|features|capabilities|benefits|use cases|when (?:not )?to use\b.*|why\b.*\
    |best practices?|principles?|guidelines|rules|constraints|guardrails|limitations|assumptions|risks|considerations|takeaways|reminders\
    |(?:anti-?)?patterns|pitfalls|mistakes|gotchas|known issues|common (?:issues|problems|errors)|troubleshooting|red flags|outputs?(?: format)?|deliverables\
    |structure|components|modules|tactics|frameworks|modes|types|pillars|goals|metrics|criteria|standards|non-negotiables|questions|requirements|techniques|strategies|methods|insights\
    |kontakte?|ansprechpartner|ursachen|symptome|hinweise|beispiele|verweise|liens(?: utiles)?|références|exemples|symptômes\
    |contactos?|contatos?|enlaces|referencias|referências|causas|síntomas|sintomas|ejemplos|exemplos|notas|contatti|collegamenti|cause|oorzaken\
    |контакты|ссылки|причины|симптомы|примеры|примечания";
const TEXT_UNSPACED: &str = "联系人|联系方式|聯絡人|連絡先|链接|連結|リンク|参考|參考|原因|症状|症狀|示例|注意事项|注意事項|最佳实践|原则|规则|概述|概念|規則|案例|架构|アーキテクチャ|模式|原則|ルール|パターン|ベストプラクティス|ヒント|工件|目录|目次|연락처|링크|참고|원인|증상";
const PROCEDURE: &str = r"steps?|procedures?|workflows?|process|checklists?|instructions|runbook|mitigation|resolution|remediation\
    |vorgehen\w*|schritte|ablauf|procédure|étapes|procedimiento|pasos|procedimento|passos|procedura|stappen|процедура|шаги|порядок действий";
const PROCEDURE_UNSPACED: &str = "步骤|步驟|流程|工作流|手順|ワークフロー|プロセス|チェックリスト|절차";

/// The lists above are wrapped with a backslash, which a raw string keeps.
fn compile(template: &str) -> Regex {
    static WRAP: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\\n\s*"));
    pattern(&format!("(?i){}", WRAP.replace_all(template, "")))
}

/// The words count at the end of a heading, where its subject is: "Likely causes", and not "Find the cause of it".
fn subject(spaced: &str, unspaced: &str) -> Regex {
    compile(&format!(
        r"(?:^|\W)(?:{spaced})(?: possibles| probables| comunes| comuns| posibles| útiles| úteis| are| include)?$|(?:{unspaced})\p{{L}}{{0,2}}$"
    ))
}

/// "Check the dashboards" tells the reader to do something, whatever its last word is.
static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?:check|find|review|verify|identify|gather|collect|read|write|update|notify|call|create|add|define|set|run|assess|confirm|apply|generate|determine|present|load|save|fix|test|validate|analy[sz]e|clean|rule|free|delete|remove|stop|start|restart|drain|promote|deploy|build|open|close|install|enable|disable|switch|wait|tell|send|back|take|make|ask|get|rebuild|restore|repair|rotate|renew|reset|copy|move|change|replace|clear|refresh|reload|publish|record|count|compare)\b",
    )
});

/// In lower case, without emphasis, symbols, or a remark in brackets.
fn bare(text: &str) -> String {
    let text = text.split(['(', '（']).find(|part| part.contains(char::is_alphanumeric)).unwrap_or_default();
    text.replace(['*', '`'], "").trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

pub(super) fn is_step_word(word: &str) -> bool {
    STEP.split('|').any(|known| known == word)
}

/// Such as the "Option" of "Option 2".
pub(super) fn is_no_step_word(word: &str) -> bool {
    NO_STEP.split('|').any(|known| known == word)
}

pub(super) fn role_of(heading: &str) -> Option<Role> {
    static IS_ROLLBACK: LazyLock<Regex> = LazyLock::new(|| {
        let lead =
            r"(?:(?:how )?to |if .*|emergency |failure |plan de |procédure de |procedimiento de |план |процедура )?";
        compile(&format!(
            r"^{lead}(?:{ROLLBACK})\b|\b(?:{ROLLBACK})(?: (?:{PROCEDURE}|plan))?$|^.{{0,6}}(?:{ROLLBACK_UNSPACED})"
        ))
    });
    static IS_TEXT: LazyLock<Regex> = LazyLock::new(|| subject(TEXT, TEXT_UNSPACED));
    static IS_STEPS: LazyLock<Regex> = LazyLock::new(|| subject(PROCEDURE, PROCEDURE_UNSPACED));
    let words = bare(heading);
    if is_prohibition(heading) {
        return Some(Role::Text);
    }
    if is_about_failure(heading) {
        return Some(Role::Rollback);
    }
    if ORDER.is_match(&words) && words.contains(' ') {
        return None;
    }
    let roles = [(&IS_ROLLBACK, Role::Rollback), (&IS_STEPS, Role::Steps), (&IS_TEXT, Role::Text)];
    roles.into_iter().find(|(known, _)| known.is_match(&words)).map(|(_, role)| role)
}

fn is_prohibition(heading: &str) -> bool {
    static IS: LazyLock<Regex> = LazyLock::new(|| compile(&format!("^(?:{PROHIBITION})$")));
    IS.is_match(&bare(heading))
}

pub(super) fn is_about_failure(heading: &str) -> bool {
    static IS: LazyLock<Regex> = LazyLock::new(|| compile(&format!("^(?:{FAILURE})$")));
    IS.is_match(&bare(heading))
}

/// "Roll back a bad deploy", and not "Deploy and rollback".
pub(super) fn is_title_of_rollback(title: &str) -> bool {
    static IS: LazyLock<Regex> = LazyLock::new(|| compile(&format!(r"^(?:how to )?(?:{ROLLBACK})\b")));
    IS.is_match(&bare(title))
}

/// "Step 3: Roll back the deploy" is to be done. "Step 3: Roll back (if needed)" is not, nor a last one called "Rollback".
pub(super) fn is_spare_step(title: &str, is_last: bool) -> bool {
    static CONDITION: LazyLock<Regex> =
        LazyLock::new(|| compile(r"\b(?:if|optional|in case|on failure|plan|falls|bei bedarf|si|se|если)\b"));
    role_of(title) == Some(Role::Rollback) && (CONDITION.is_match(title) || is_last && !bare(title).contains(' '))
}

/// Whether a numbered heading names a part of the document in a word or two.
pub(super) fn is_chapter(title: &str) -> bool {
    bare(title).split(' ').count() <= 2 && role_of(title).is_some()
}

pub(super) fn is_procedure(title: &str) -> bool {
    !bare(title).contains(' ') && role_of(title) == Some(Role::Steps)
}

/// Whether most items are a link, or a name with its address or number, and nothing more.
pub(super) fn are_addresses(items: &[&str]) -> bool {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let address = r"(?:<?https?://\S+|<?[\w.+-]+@[\w-]+\.[\w.]+>?|\+?\(?\d[\d ().-]{6,}\d)";
        let link = r"\**\[[^\]]+\]\([^)]+\)\**(?:\s*[-–—:].*)?";
        let name = r"\**\p{Lu}[^:,(–—]{0,30}(?:\([^)]*\))?\**\s*(?:[:,(–—]| - )[^.]{0,40}?";
        pattern(&format!(r"^\s*\d+[.)]\s+(?:{link}|(?:{name})?{address}\)?(?:[,; /]+{address})*)\s*$"))
    });
    let is_address = |item: &&&str| ADDRESS.is_match(item) && !is_order(item);
    items.len() > 1 && items.iter().filter(is_address).count() * 4 >= items.len() * 3
}

/// Whether most items name a thing and explain it, or ask something.
pub(super) fn are_explanations(items: &[&str]) -> bool {
    static EXPLAINS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\s*\d+[.)]\s+(?:\*\*[^*]+(?:[:：]\*\*|\*\*\s*(?:[:：(–—]|- ))|.*[?？]\**\s*$)"));
    let explains = |item: &&&str| EXPLAINS.is_match(item) && !is_order(item);
    items.iter().filter(explains).count() * 4 >= items.len() * 3
}

/// A task list under such a heading is shown as a specimen. Under any other it is there to be ticked off.
pub(super) fn is_specimen(heading: &str) -> bool {
    static SPECIMEN: LazyLock<Regex> =
        LazyLock::new(|| compile("example|template|output|beispiel|exemple|ejemplo|пример|例"));
    SPECIMEN.is_match(heading) || is_prohibition(heading)
}

fn is_order(item: &str) -> bool {
    ORDER.is_match(item.trim_start_matches(|c: char| !c.is_alphabetic()))
}
