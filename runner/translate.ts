import { splitIntoChunks } from "../engine/collections.ts";
import { awaitAll } from "../engine/judge/panel.ts";
import { buildTranslationRequest, type PendingText, parseTranslations } from "../engine/translation/prompt.ts";
import { checkTranslation } from "../engine/translation/texts.ts";
import type { JudgePanel } from "./judge-panel.ts";

/** Texts per call, in each attempt. Retries are smaller, in case the reply was truncated. */
const BATCH_SIZES = [20, 5, 1];

/** Adds each valid translation to `translations` as it arrives, so that a stop loses none. Returns the rejected texts. */
export async function translateTexts(
  panel: JudgePanel,
  language: string,
  texts: PendingText[],
  translations: Map<string, string>,
): Promise<PendingText[]> {
  async function translateBatch(batch: PendingText[], priority: number): Promise<PendingText[]> {
    const reply = await panel.requestText(buildTranslationRequest(language, batch), priority);
    const replies = parseTranslations(reply, batch.length);
    return batch.flatMap((item, index) => {
      const text = replies[index];
      if (text === undefined) return { ...item, problem: "the reply was not JSON with a string for it" };
      const problem = checkTranslation(item, text);
      if (problem) return { ...item, problem };
      translations.set(item.source, text);
      return [];
    });
  }
  let pending = texts;
  for (const batchSize of BATCH_SIZES) {
    const rejected = (await awaitAll(splitIntoChunks(pending, batchSize).map(translateBatch))).flat();
    // A model that translates nothing would otherwise be asked about each text alone.
    if (pending.length > batchSize && batchSize !== BATCH_SIZES[0] && translations.size === 0) return rejected;
    pending = rejected;
  }
  return pending;
}
