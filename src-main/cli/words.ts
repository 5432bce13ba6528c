const PIECE = /([ \t\r\n]+)|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^ \t\r\n'"\\]+)/gy

/** Quotes and backslashes work as in sh, and nothing else does. Gives nothing if a quote is left open. */
export function splitWords(line: string): string[] | undefined {
  const words: string[] = []
  let [isInWord, length] = [false, 0]
  for (const [piece, space, single, double, escaped, plain] of line.matchAll(PIECE)) {
    length += piece.length
    if (escaped === '\n') continue
    const text = single ?? double?.replace(/\\(?:\n|([$`"\\]))/g, '$1') ?? escaped ?? plain ?? ''
    if (!space) words.push(isInWord ? `${words.pop()}${text}` : text)
    isInWord = !space
  }
  return length === line.length ? words : undefined
}
