const OPENS =
  /^(no|nope|wrong|actually|not (quite|like that|that)|that'?s (not|wrong)|(please )?(don'?t|do not|never|always|stop))\b/;
const SAYS =
  /\b(you (forgot|missed|left out|should|didn'?t|did not|must)|should(n'?t)? (be|have|say|not|always|never)|instead of|next time|from now on|is (missing|wrong)|too (long|short|formal|casual|wordy|vague))\b/;
const POLITE = /^no,? (thanks|thank you|problem|worries)\b/;
/** A longer message brings new material, rather than a correction. */
const MOST_CHARS = 400;

/** Whether a follow-up, in English, reads as a correction of the answer before it. */
export function soundsLikeCorrection(message: string): boolean {
  const text = message.trim().toLowerCase().replaceAll("’", "'");
  return text.length <= MOST_CHARS && !POLITE.test(text) && (OPENS.test(text) || SAYS.test(text));
}
