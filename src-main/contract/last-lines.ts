import { textOf } from '../model/log/row'
import { notice } from '../model/notices'
import type { Client } from './api'
import { extendBack, FIRST_PAGE_BYTES, LOG_END, pageBefore } from './log-pages'
import type { LogTarget } from './logs'
import { inWords } from './words'

/**
 * A log's last lines as they were last drawn, with no escapes and no controls but tabs, so they are safe to print.
 * Blank lines at the end are left out, and a line of over 8,192 characters counts as several.
 */
export async function lastLines(client: Client, target: LogTarget, count: number): Promise<string[]> {
  const { terminal, chunk } = await pageBefore(client, target, LOG_END, FIRST_PAGE_BYTES)
  function lines(): string[] {
    const all = terminal.rows.map(({ gap, runs }) =>
      gap ? inWords(notice('logGap', { bytes: gap })) : textOf(runs).trimEnd(),
    )
    return all.slice(0, all.findLastIndex(Boolean) + 1)
  }
  await extendBack(client, { ...target, attempt: chunk.attempt }, terminal, () => lines().length > count)
  return count > 0 ? lines().slice(-count) : []
}
