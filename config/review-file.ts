import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isSeq, parseDocument } from "yaml";
import { getErrorMessage, UserError } from "../engine/errors.ts";
import { type Review, reviewFileSchema } from "../engine/review.ts";
import { checkDocument, readDocument } from "../platform/documents.ts";

const EMPTY_REVIEW_FILE =
  "# Commit this file. `remit review` adds to it; to withdraw an entry, delete it.\nreviews: []\n";

export function readReviews(path: string): Review[] {
  return checkDocument(readDocument(path), reviewFileSchema, { unknownKeys: "error" }).value.reviews;
}

/** Preserves the file's comments and line endings. */
export function appendReview(path: string, review: Review): void {
  const fileExists = existsSync(path);
  // Throws on an invalid file, so that it is never overwritten.
  if (fileExists) readReviews(path);
  const originalText = fileExists ? readFileSync(path, "utf8") : EMPTY_REVIEW_FILE;
  const document = parseDocument(originalText.replaceAll("\r\n", "\n"));
  const list = document.get("reviews", true);
  if (isSeq(list)) {
    list.flow &&= list.items.length > 0;
    list.add(document.createNode(review));
  } else {
    const { comment, commentBefore } = (list ?? {}) as { comment?: string; commentBefore?: string };
    const comments = [commentBefore, comment].filter(Boolean).join("\n");
    document.set("reviews", Object.assign(document.createNode([review]), { commentBefore: comments }));
  }
  const updatedText = document.toString({ lineWidth: 0 });
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, originalText.includes("\r\n") ? updatedText.replaceAll("\n", "\r\n") : updatedText);
  } catch (error) {
    throw new UserError(`${path}: cannot be written: ${getErrorMessage(error)}`);
  }
}
