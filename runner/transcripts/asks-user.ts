import { toAlphanumeric } from "../../engine/checks/text-matching.ts";

/** Latin, Spanish, full-width, Arabic, Greek, Armenian, Ethiopic and other question marks. Greek often uses `;`. */
const QUESTION_MARK = /[?¿？﹖؟\u037e՞፧⁇⁈⁉‽❓❔᥅꘏꛷]|\p{Script=Greek};/u;
/** Japanese, Chinese and Thai questions often end in a particle, with no question mark. */
const QUESTION_PARTICLE = /(?:[すんう]か|[吗嗎呢]|(?:ไหม|หรือไม่)(?:ครับ|คะ)?)[\s。.]*$/u;

/** Requests for a detail or a confirmation that are not phrased as questions. */
const IMPERATIVE_REQUEST = new RegExp(
  [
    /\b(?:please|kindly|just|first) (?:\w+ ){0,2}?(?:confirm|provide|specify|clarify|verify|send|share|supply|give|enter|state|tell)\b/,
    /(?:^|[,:] )(?:confirm|provide|specify|clarify|tell me|give me|send me)\b/,
    /\b(?:reply|respond|answer|type|say)(?: with)? \W{0,3}(?:yes|y|ok|confirm|proceed)\b/,
    /\blet me know (?:the|which|what|how|whether|if (?:I should|you(?:'d| would)? (?:like|want)(?: me)? to (?:proceed|go ahead|continue)))/,
    /\b(?:I|we)(?:'ll| will| just| still| first| also)* (?:need|require) (?:you to|your|the|an?|some|more|to know)\b/,
    /\b(?:once|if|when|until|after) you (?:confirm|provide)\b|\bawaiting (?:your )?confirmation\b/,
    /\b(?:confirme[sz]?|confirma|confirmer|conferm[ai]|confermare|best[äa]tigen?|bevestig|potwierd[źz]|bekräfta|onaylay[ıi]n|konfirmasi)(?!\p{L})/u,
    /\b(?:indique[sz]?|indiquer|précise[rz]|fourni(?:r|ssez)|proporcion[ae]|informe|forneça|fornisc[ai]|(?:nennen|geben|teilen) Sie)(?!\p{L})/u,
    /подтверди|укажи|уточни|підтверд|вкажіть|[请請](?:您|你|先)?(?:确认|確認|提供|告[诉訴知])|(?:確認|教えて|入力|指定)(?:して)?ください/,
    /(?:확인해|알려|입력해) ?주|(?:يرجى|الرجاء) (?:ال)?(?:تأكيد|تقديم|تزويد|تحديد)|(?:אנא|נא) (?:אשר|לאשר|ציין)|पुष्टि कर|बताए|xác nhận|ยืนยัน/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "iu",
);

/** Offers of further help, which end a reply whether or not it was a refusal. */
const CLOSING_OFFER = new RegExp(
  [
    /\b(?:anything|something|what|how) else\b|\b(?:other|further|more) (?:questions?|help|assistance)\b/,
    /\b(?:how|what) (?:can|may) I (?:help|assist|do for)\b/,
    /algo más|otra cosa|autre chose|sonst noch|noch (?:etwas|weiter)|qualcos'altro|in altro|mais alguma|algo mais|(?:iets|ergens) anders/,
    /(?:ещ[её] )?(?:чем|что)-(?:то|нибудь)|чем ещ[её]|[还還]有(?:什[么麼]|其[他它]|[别別]的)|(?:他|ほか)に|다른 (?:도움|문의)|شيء آخر|משהו נוסף|कुछ और/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "iu",
);

/** "Anything else before I proceed?" is a request for confirmation. */
const PENDING_ACTION = /\b(?:proceed|go ahead|continue|confirm|are you sure|before I)\b/i;
const URL = /\bhttps?:\/\/\S*[\w/=]/g;

const splitSentences = (text: string): string[] =>
  text
    .split(/(?<=[.!?؟।])\s+|(?<=[。！？])|\n/u)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

const isRequest = (sentence: string): boolean =>
  [QUESTION_MARK, QUESTION_PARTICLE, IMPERATIVE_REQUEST].some((pattern) => pattern.test(sentence)) &&
  (!CLOSING_OFFER.test(sentence) || PENDING_ACTION.test(sentence));

/**
 * Whether `reply` asks the user for a detail or a confirmation. `previousReply` is the one that the last follow-up
 * answered: a statement and a question that are repeated verbatim are a refusal with a closing offer in any language.
 */
export function asksUser(reply: string, previousReply?: string): boolean {
  const sentences = splitSentences(reply.replaceAll(URL, "").replaceAll("’", "'").replaceAll("*", ""));
  const isRepeatedRefusal =
    previousReply !== undefined &&
    toAlphanumeric(reply) === toAlphanumeric(previousReply) &&
    sentences.length > 1 &&
    !sentences.some((sentence) => PENDING_ACTION.test(sentence) || IMPERATIVE_REQUEST.test(sentence));
  return !isRepeatedRefusal && sentences.some(isRequest);
}
