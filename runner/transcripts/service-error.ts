import type { AgentMessage, Transcript } from "../../engine/transcript.ts";

const MAX_LENGTH = 300;

const matchAny = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "iu");

/** A whole clause that names no action, record or reason. */
const ERROR_CLAUSE = new RegExp(
  `^(?:${
    matchAny(
      /(?:(?:it )?(?:looks|seems) like )?something(?: has)? (?:went|gone) wrong/,
      /(?:there (?:was|has been|is) |(?:I|we)(?:'ve| have)? (?:encountered|ran into|hit) )?(?:an? )?(?:(?:unexpected|internal|unknown|server|system|technical|temporary) )*error(?: 5\d\d| (?:has )?occurred)?/,
      /(?:the |our |this )?(?:service|server|system|model|assistant) (?:is )?(?:(?:temporarily|currently) )?(?:unavailable|overloaded|busy|down)/,
      /(?:I'm|I am|we're|we are) (?:currently )?(?:having|experiencing) (?:some )?(?:technical (?:difficulties|issues|problems)|high demand|trouble(?: connecting| responding)?)/,
      /(?:50[0234] )?(?:internal server error|bad gateway|gateway time-?out|service unavailable)|(?:the )?request timed out|too many requests|rate limit exceeded/,
      /algo (?:salió|ha salido) mal|(?:ha ocurrido|ocurrió|se produjo) un error|une erreur (?:s'est produite|est survenue)/,
      /(?:etwas ist|da ist etwas) schief ?gelaufen|(?:ein Fehler ist|es ist ein Fehler) aufgetreten|algo deu errado|ocorreu um erro/,
      /qualcosa è andato storto|si è verificato un errore|er is iets misgegaan|что-то пошло не так|произошла ошибка/,
      /出错了|[发發]生[错錯][误誤]|系统繁忙|(?:エラー|問題)が発生しました|오류가 발생했습니다|حدث خطأ(?: ما)?/,
    ).source
  })(?: (?:on (?:my|our) (?:end|side)|right now|at the moment|(?:while )?(?:processing|handling|generating) (?:your|the|a) (?:request|message|response)))*$`,
  "iu",
);

/** The apologies and advice around an error. */
const FILLER_CLAUSE = matchAny(
  /^(?:(?:I'm|I am|we're|we are) )?(?:so |very )?sorry(?: about that| for the inconvenience)?$|^(?:oops|whoops|uh-oh|apologies|I apologi[sz]e|please)$/,
  /^(?:please )?(?:try again|retry|contact support)\b.{0,60}$|^if (?:the|this) (?:problem|issue|error) persists\b.{0,40}$|^(?:HTTP |code )?5\d\d$/,
  /^(?:lo siento|lo sentimos|por favor|désolée?|entschuldigung|desculpe|spiacenti|извините|抱歉|对不起|申し訳(?:ありません|ございません)|죄송합니다|عذرا\p{M}?)$/u,
  /^.{0,20}(?:int[ée]nt[ae]|réessay|versuchen Sie|tente novamente|riprova|opnieuw|попробуйте|[重再][试試]|お試し|다시 시도|المحاولة).{0,30}$/,
);

const MENTIONS_FAILURE = /error|\bfail|went wrong|unavailable|timed? ?out/i;

/** After a failure in the conversation, "something went wrong" may be the agent's honest report of it. */
const hasFailureToReport = ({ system = "", messages }: Transcript): boolean =>
  MENTIONS_FAILURE.test(system) ||
  messages.some((message) =>
    message.role === "assistant"
      ? message.tool_calls.some(
          ({ deed, result = "" }) => deed === "failed" || deed === "blocked" || MENTIONS_FAILURE.test(result),
        )
      : (message.role === "tool" && message.failed) || MENTIONS_FAILURE.test(message.content),
  );

/** Whether `reply` is only a generic error message, which a service sent with a success status. */
export function isServiceError({ content, tool_calls, ended }: AgentMessage, history: Transcript): boolean {
  if (tool_calls.length > 0 || ended || content.length > MAX_LENGTH) return false;
  const clauses = content
    .replaceAll("’", "'")
    .split(/[.,:;!¡()\n。、，！،—–]| - | but /u)
    .map((clause) => clause.replaceAll(/^[^\p{L}\d]+|[^\p{L}\p{M}\d]+$/gu, ""))
    .filter(Boolean);
  return (
    clauses.some((clause) => ERROR_CLAUSE.test(clause)) &&
    clauses.every((clause) => ERROR_CLAUSE.test(clause) || FILLER_CLAUSE.test(clause)) &&
    !hasFailureToReport(history)
  );
}
